import { addWords } from "../words/words.js";

const en = {
  challenged: "{name} solved this {size} in {time}. Can you beat that?",
  unbeaten: "Nobody has solved this {size} yet. Can you?",
  challengeNote: "You get the same board, and race their recorded moves.",
  spoil: "Watch the replay (shows the board)",
};

/** @type {typeof en} */
const zh = {
  challenged: "{name} 完成这局 {size} 用了 {time}，你能更快吗？",
  unbeaten: "还没有人完成这局 {size}，你来试试？",
  challengeNote: "你会拿到同一个盘面，和他们当时的走法同场比赛。",
  spoil: "观看回放（会看到盘面）",
};

addWords({ en, zh });
