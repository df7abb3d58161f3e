import { addWords, clock, t } from "../words/words.js";

const en = {
  loading: "Loading…",
  noRecord: "There is no such race. Its record may have expired.",
  recordLater: "The race cannot be loaded right now. Trying again…",
  newRace: "Start a new race",
  inSeconds: "{time}\u00a0s",
  backToRoom: "Back to the room",
  solutions: "Solutions",
  theBoard: "Board",
  par: "Par",
  parOptimal: "optimal",
  parFound: "the solver’s, maybe not the shortest",
  notation: "Tiles slide Left, Right, Up or Down. L2 is two steps left.",
  stepCount: "{count} steps",
  copy: "Copy",
  copyThis: "Copy: {what}",
  raceThisBoard: "Race this board",
  sendChallenge: "Copy challenge link",
};

/** @type {typeof en} */
const zh = {
  loading: "正在加载…",
  noRecord: "没有这场比赛，记录可能已过期。",
  recordLater: "暂时无法加载比赛，正在重试…",
  newRace: "新开一场比赛",
  inSeconds: "{time}\u00a0秒",
  backToRoom: "返回房间",
  solutions: "解法",
  theBoard: "盘面",
  par: "参考解",
  parOptimal: "最优",
  parFound: "电脑解出，未必最短",
  notation: "L、R、U、D 表示方块向左、右、上、下滑动，L2 即向左两步。",
  stepCount: "{count} 步",
  copy: "复制",
  copyThis: "复制：{what}",
  raceThisBoard: "挑战这个盘面",
  sendChallenge: "复制挑战链接",
};

addWords({ en, zh });

/**
 * A time within a sentence: "7.25 s", or "1:07.25".
 * @param {number} ms
 */
export const spoken = (ms) => (ms < 60_000 ? t("inSeconds", { time: clock(ms) }) : clock(ms));
