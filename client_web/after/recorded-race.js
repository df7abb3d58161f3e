// A record, made ready to be played.

/** @import { RaceRecord } from "../core/net/records.js" */

import { findMoves, Playback } from "../core/game/playback.js";
import { inOrder, tellApart, withPlaces } from "../core/game/racers.js";

/** Slow enough to follow. The player's speed changes it. */
const PAR_STEP_MS = 400;

export class RecordedRace {
  /**
   * @param {RaceRecord} record
   * @param {Playback[]} ghosts Its own, with whatever moves were found for them.
   */
  constructor(record, ghosts = []) {
    const { id, board, racers } = record;
    const live = racers.map(
      (racer) => new Playback(board, racer, { record: id, seat: racer.seat }),
    );
    findMoves(live, () => record);
    tellApart(ghosts.map(({ outcome }) => outcome));
    const playbacks = [...live, ...ghosts];
    const outcomes = playbacks.map((playback) => ({ ...playback.at(0, true), playback }));
    /** In the order of the results. */
    this.playbacks = inOrder(outcomes).map(({ playback }) => playback);
    this.record = record;
    const times = playbacks.flatMap(
      ({ recording, outcome }) => recording?.times_ms ?? outcome.time_ms ?? [],
    );
    /** Every time at which someone moved. */
    this.moveTimes = [...new Set(times)].sort((a, b) => a - b);
    this.length = Math.max(this.moveTimes.at(-1) ?? 0, 1);
  }

  /**
   * Everyone at that moment, with their rank then. They always come in the order of the results.
   * @param {number} ms
   */
  at(ms) {
    const racers = this.playbacks.map((playback, spot) => ({
      ...playback.at(ms, ms >= this.length),
      spot,
    }));
    const ranked = withPlaces(racers).map((racer, index) => ({ ...racer, rank: index + 1 }));
    return ranked.sort((a, b) => a.spot - b.spot);
  }
}

/**
 * Par as a race of its own, on a record's board.
 * @type {(record: RaceRecord, moves: string, name: string) => RecordedRace}
 */
export function parRace(record, moves, name) {
  const times_ms = [...moves].map((_, step) => (step + 1) * PAR_STEP_MS);
  const finish = { place: 1, time_ms: moves.length * PAR_STEP_MS, steps: moves.length };
  const racers = [{ seat: 0, name, bot: true, ...finish, moves, times_ms }];
  return new RecordedRace({ ...record, id: `par ${record.id}`, racers });
}
