// Reads what people type or paste: a name, or the room or race in a link, a code or a chat message.
// The commands have the same reader of links, and tests/vectors/links.json tests both.

const LONGEST_NAME = 24;
// Spaces, controls, marks that need a letter to sit on, and symbols whose picture is empty.
const UNSEEN = /[\s\p{Cc}\p{Cf}\p{Mn}\p{Me}\p{Default_Ignorable_Code_Point}\u2800\ufffc\u{1d159}]/u;
const CODE = /^[0-9A-HJKMNP-TV-Z]{6}$/;
// Hosts, file names and other parameters are single words, so that no part of one is a code.
const WORD = /(?:\/\/|=)?[0-9a-z]+(?:[._-][0-9a-z]+)*/gi;
const LABELLED = /(?:\broom|\bcode|房间号?)[\s:#=]+([0-9a-z]{3}[\s.-]?[0-9a-z]{3})(?![0-9a-z])/gi;
// After "is" may come any word, as in "the room is locked", so a code needs a digit or capitals.
const ANNOUNCED = /\b(?:room|code)\s+is[\s:#]+([0-9a-z]{3}[\s.-]?[0-9a-z]{3})(?![0-9a-z])/gi;
const DIGIT_OR_CAPITALS = /[0-9]|[A-Z]{3}/;
const DOTTED = /^(?![a-z.]+$)[0-9A-Za-z]{3}\.[0-9A-Za-z]{3}$/; // but not a host, like bbc.com
const LETTERS_AND_DIGITS = /^(?=.*\d)(?=.*[a-z])[0-9a-z]{6}$/i;

/**
 * @param {string} typed
 * @returns {string} Empty if the server would refuse it.
 */
export function readName(typed) {
  const letters = [...typed.trim().normalize()];
  const fits = letters.length <= LONGEST_NAME && letters.some((letter) => !UNSEEN.test(letter));
  return fits ? letters.join("") : "";
}

/**
 * @param {string} pasted
 * @returns {{ room: string, replay: string, challenge: string }} Each is empty unless named.
 */
export function readLink(pasted) {
  // Unlike decodeURIComponent, this decodes a link that was cut short.
  const decoded = new URLSearchParams(`t=${pasted.replaceAll("&", "%26")}`).get("t") ?? "";
  const text = decoded
    .normalize("NFKC")
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .replace(/[\u2010-\u2015\u2212]/g, "-");
  // A semicolon comes before the name where HTML has turned `&` into `&amp;`.
  const replay = /(?:[?&;]replay=|\/api\/races\/)([0-9a-z]+)/i.exec(text)?.[1].toLowerCase() ?? "";
  const challenge = /[?&;]challenge=([0-9a-z]+)/i.exec(text)?.[1].toLowerCase() ?? "";
  const named = /[?&;]room=([^&#]*)/i.exec(text)?.[1];
  if (named !== undefined) {
    const firstWord = /^(?:[0-9a-z]-?){6}(?![0-9a-z])/i.exec(named)?.[0];
    return { room: typedCode(firstWord ?? named), replay, challenge };
  }
  return {
    room: replay || challenge ? "" : typedCode(text) || codeInSentence(text),
    replay,
    challenge,
  };
}

/** @param {string} link Gives the token in a personal link, unless it was cut too short to be one. */
export const tokenIn = (link) => /#seat=([\w-]{22,64})/.exec(link)?.[1];

/** @param {string} text A code in any case and spacing, with no other letter or digit around it. */
function typedCode(text) {
  const trimmed = /[0-9a-z](?:.*[0-9a-z])?/is.exec(text)?.[0] ?? "";
  const code = trimmed
    .replace(DOTTED.test(trimmed) ? "." : /[\s-]/g, "")
    .toUpperCase()
    .replace(/O/g, "0")
    .replace(/[IL]/g, "1");
  return CODE.test(code) ? code : "";
}

/** @param {string} text Capitals, a label or a digit tell its code from words such as "thanks". */
function codeInSentence(text) {
  const words = [...(text.match(WORD) ?? [])];
  /** @param {RegExp} label */
  const after = (label) => [...text.matchAll(label)].map(([, code]) => code);
  for (const found of [
    words.filter((word) => CODE.test(word)),
    after(LABELLED),
    words.filter((word) => LETTERS_AND_DIGITS.test(word)),
    after(ANNOUNCED).filter((code) => DIGIT_OR_CAPITALS.test(code)),
  ]) {
    const [code, another] = new Set(found.map(typedCode).filter(Boolean));
    if (code) return another ? "" : code;
  }
  return "";
}
