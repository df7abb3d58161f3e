import { addWords } from "../words/words.js";

const en = {
  theirName: "Name",
  handTo: "Hand this seat to",
  handNote: "They go on as {name}, with that seat’s points in place of their own.",
  handOver: "Hand over",
  close: "Close",
  "reason.not_away": "That seat cannot be handed over: its racer is back, or left for good.",
};

/** @type {typeof en} */
const zh = {
  theirName: "名字",
  handTo: "把这个座位交给",
  handNote: "对方将以 {name} 的身份和积分继续，自己原有的积分不再累计。",
  handOver: "移交座位",
  close: "关闭",
  "reason.not_away": "无法移交：这位选手已经回来，或已主动离开。",
};

addWords({ en, zh });
