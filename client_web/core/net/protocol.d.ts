// Made by scripts/types from shared/tilerace/messages.py. docs/protocol.md gives the rules.

/**
 * A message of Tilerace's protocol, version 1.
 */
export type Message = ClientMessage | ServerMessage;
export type ClientMessage =
  | Create
  | Join
  | Resume
  | Try
  | ChangeSettings
  | Start
  | End
  | Kick
  | Readmit
  | HandOver
  | Ready
  | GiveUp
  | SitOut
  | Rename
  | Leave
  | Move
  | AskScore
  | AskLeague
  | Ping;
export type ServerMessage =
  Welcome | Room | Lag | EarlyBoard | Standings | Score | League | Refusal | Left | Pong;
/**
 * A racer's latest `moves`, which end at `steps`.
 *
 * @minItems 4
 */
export type Row = [number, number, number, string, ...unknown[]];

export interface Create {
  type: "create";
  name: string;
  settings?: {
    [k: string]: unknown;
  } | null;
  bot?: boolean;
  token?: string | null;
}
export interface Join {
  type: "join";
  room: string;
  name?: string | null;
  watch?: boolean;
  bot?: boolean;
  token?: string | null;
}
export interface Resume {
  type: "resume";
  room: string;
  token: string;
}
/**
 * Begins or resumes this seat's one try at a day's board, in a room of that try's own.
 */
export interface Try {
  type: "try";
  room: string;
  token: string;
  day: string;
}
export interface ChangeSettings {
  type: "settings";
  settings: {
    [k: string]: unknown;
  };
}
export interface Start {
  type: "start";
}
export interface End {
  type: "end";
  race?: number | null;
}
export interface Kick {
  type: "kick";
  seat: number;
}
export interface Readmit {
  type: "readmit";
  seat: number;
}
/**
 * Gives `seat` to whoever sits in the seat `to`.
 */
export interface HandOver {
  type: "hand_over";
  seat: number;
  to: number;
}
export interface Ready {
  type: "ready";
  ready: boolean;
}
export interface GiveUp {
  type: "give_up";
  race?: number | null;
}
export interface SitOut {
  type: "sit_out";
  sit_out: boolean;
}
export interface Rename {
  type: "rename";
  name: string;
  seat?: number | null;
}
export interface Leave {
  type: "leave";
}
export interface Move {
  type: "move";
  race: number;
  at: number;
  moves: string;
  ago_ms?: number | null;
  helped?: boolean;
}
export interface AskScore {
  type: "score";
  size?: string | null;
}
export interface AskLeague {
  type: "league";
  day?: string | null;
}
export interface Ping {
  type: "ping";
  id: number;
}
export interface Welcome {
  type: "welcome";
  protocol: number;
  room: string;
  seat: number | null;
  token: string | null;
}
/**
 * A room's whole stored state, with `racers` in standings order.
 */
export interface Room {
  type: "room";
  room: string;
  phase: "countdown" | "finished" | "lobby" | "racing";
  host: number | null;
  race: number;
  watchers: number;
  settings: Settings;
  starts_in_ms: number | null;
  elapsed_ms: number | null;
  size: string | null;
  blank: string | null;
  chosen: boolean | null;
  board: string | null;
  seed: string | null;
  record: string | null;
  previous: Previous | null;
  racers: Racer[];
  ends_in_ms: number | null;
  end_reason: string | null;
  challenge: string | null;
  ghosts: Ghost[];
  match: Match | null;
  no_record: string | null;
  creator: number | null;
  challenge_gone: boolean;
  offer_even: boolean;
  shuffle: string | null;
  hints: boolean;
  even: boolean;
  kept_days: number;
  absent: AbsentRacer[];
  locked_by: number | null;
  league_changes: number;
  try_of: TryOf | null;
}
/**
 * How the next race will be run.
 */
export interface Settings {
  size: string;
  blank: string;
  chosen: boolean;
  countdown_s: number;
  time_limit_s: number;
  max_racers: number;
  choice: string | null;
  challenge: string | null;
  rounds: number | null;
  finish_window_s: number | null;
  locked: boolean;
  wait_for_bots: boolean;
  even: boolean;
  title: string | null;
  league: LeagueSettings | null;
  shuffle: string;
  hints: boolean;
}
/**
 * The boards of the days that nobody has tried yet.
 */
export interface LeagueSettings {
  size: string;
  shuffle: string;
}
export interface Previous {
  race: number;
  record: string;
}
export interface Racer {
  seat: number;
  name: string;
  bot: boolean;
  connected: boolean;
  left: boolean;
  ready: boolean;
  status: "dnf" | "finished" | "racing" | "waiting";
  steps: number;
  distance: number | null;
  board: string | null;
  place: number | null;
  time_ms: number | null;
  slides: number | null;
  sit_out: boolean;
  dnf_reason: "gave_up" | "out_of_time" | null;
  helped: boolean;
  named_by_host: boolean;
  removed: boolean;
  wait_ms: number;
  own_ms: number | null;
  usual_ms: number | null;
  member: boolean;
}
/**
 * How a racer of an earlier race did. `seat` and `place` are those of that race.
 */
export interface Ghost {
  seat: number;
  name: string;
  bot: boolean;
  place: number | null;
  time_ms: number | null;
  steps: number;
  slides: number;
  distance: number;
  dnf_reason?: "gave_up" | "out_of_time" | null;
  helped?: boolean;
  wait_ms?: number;
  record?: string | null;
}
/**
 * `champion` is null unless `champions` has exactly one seat.
 */
export interface Match {
  rounds: number;
  played: number;
  champion: number | null;
  racers: MatchRacer[];
  champions: number[];
  race: number | null;
}
/**
 * The latest round brought `gained` points, and took the racer `rose` ranks up the table.
 */
export interface MatchRacer {
  seat: number;
  points: number;
  wins: number;
  name: string;
  gained: number;
  rose: number;
  rank: number;
  bot: boolean;
  behind_on: string | null;
}
/**
 * Someone with no seat at present, who can come back to theirs unless they are `removed`.
 */
export interface AbsentRacer {
  seat: number;
  name: string;
  bot: boolean;
  member: boolean;
  left: boolean;
  removed: boolean;
  removed_by: number | null;
}
export interface TryOf {
  room: string;
  day: string;
}
/**
 * This socket's round trip, as the server measures it.
 */
export interface Lag {
  type: "lag";
  ms: number;
}
/**
 * A racer's board, sent one round trip before that racer's own start.
 */
export interface EarlyBoard {
  type: "board";
  race: number;
  board: string;
}
export interface Standings {
  type: "standings";
  race: number;
  rows: Row[];
}
/**
 * The running score on one size, and the room's latest races on all.
 */
export interface Score {
  type: "score";
  size: string;
  sizes: string[];
  racers: RacerScore[];
  races: PastRace[];
}
/**
 * `ao5_ms` is null before the fifth race that counts.
 */
export interface RacerScore {
  seat: number;
  name: string;
  races: number;
  wins: number;
  best_ms: number | null;
  fewest_steps: number | null;
  ao5_ms: number | "dnf" | null;
  bot: boolean;
}
/**
 * All fields from `winner` on are about the winner. A ghost's `seat` is from its own race.
 */
export interface PastRace {
  race: number;
  record: string | null;
  size: string;
  chosen: boolean;
  winner: string | null;
  time_ms: number | null;
  seat: number | null;
  bot: boolean;
  ghost: boolean;
  helped: boolean;
}
/**
 * One week of a room's league, and a list of the others, the latest first.
 */
export interface League {
  type: "league";
  monday: string;
  closed: boolean;
  racers: MatchRacer[];
  champions: number[];
  days: LeagueDay[];
  weeks: LeagueWeek[];
}
export interface LeagueDay {
  day: string;
  results: DayResult[];
  size: string | null;
  shuffle: string | null;
}
/**
 * One try. Its `record` is null for those who may not know that day's board yet.
 */
export interface DayResult {
  seat: number;
  name: string;
  status: "dnf" | "finished" | "racing" | "waiting";
  place: number | null;
  time_ms: number | null;
  steps: number;
  points: number;
  record: string | null;
  bot: boolean;
  helped: boolean;
}
export interface LeagueWeek {
  monday: string;
  champions: Champion[];
}
export interface Champion {
  seat: number;
  name: string;
}
export interface Refusal {
  type: "error";
  code: string;
  message: string;
  request: string | null;
  reason?: string | null;
  args?: {
    [k: string]: string | number;
  } | null;
  race?: number | null;
  at?: number | null;
  steps?: number | null;
  board?: string | null;
}
export interface Left {
  type: "left";
}
export interface Pong {
  type: "pong";
  id: number;
}
