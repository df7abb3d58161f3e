// Racers' names.

const LONGEST = 24;
// Spaces, controls, marks that need a letter to sit on, and symbols whose picture is empty.
const UNSEEN = /[\s\p{Cc}\p{Cf}\p{Mn}\p{Me}\p{Default_Ignorable_Code_Point}\u2800\ufffc\u{1d159}]/u;

/**
 * @param {string} typed
 * @returns {string} Empty if the server would refuse it.
 */
export function readName(typed) {
  const letters = [...typed.trim().normalize()];
  const fits = letters.length <= LONGEST && letters.some((letter) => !UNSEEN.test(letter));
  return fits ? letters.join("") : "";
}

/**
 * Racers who share a name get their seat's number after it.
 * @type {<Racer extends { name: string, seat: number }>(racers: Racer[]) => Racer[]}
 */
export const withDistinctNames = (racers) =>
  racers.map((racer) =>
    racers.some(({ name, seat }) => name === racer.name && seat !== racer.seat)
      ? { ...racer, name: `${racer.name} #${racer.seat + 1}` }
      : racer,
  );
