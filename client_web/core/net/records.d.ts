// What /api/races gives, as far as the page reads it. docs/records.md has the whole format.

import type { Ghost } from "./protocol.js";

/** How a recorded racer's race came out. Only a ghost's has `slides` and `distance`. */
export interface Outcome extends Omit<Ghost, "slides" | "distance"> {
  slides?: number | null;
  distance?: number;
  /** Of an even start. `time_ms` and `times_ms` include it. A ghost has none. */
  wait_ms?: number;
}

export interface Recording {
  moves: string;
  times_ms: number[];
}

export interface RaceRecord {
  id: string;
  size: string;
  chosen: boolean;
  seed: string | null;
  board: string;
  started_at: string;
  racers: (Outcome & Recording)[];
  shuffle?: string;
  ghosts?: Outcome[];
}

export interface Par {
  moves: string;
  optimal: boolean;
}
