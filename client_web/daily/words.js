import { addWords } from "../words/words.js";

const en = {
  dailyPitch: "One 4×4 board, the same for everybody today.",
  dailyRules: "Your first solve without help is your result. The clock starts with the board.",
  playDaily: "Start",
  keepStreak: "Your streak is {count}. Solve today’s board to keep it.",
  comeBack: "Another try is only practice. There is a new board at midnight.",
  firstStands: "That was practice. Your first solve stands:",
  notYetSolved: "Solve it without help for a time and a streak.",
  daysInARow: "Streak",
  parIs: "par {par}",
  whatParIs: "Par is the solver’s steps, at one a second.",
  yourResult: "Your result, to paste into a chat",
  copyResult: "Copy for a chat",
  dailyOf: "Tilerace {date}",
  stepsAndPar: "{steps} steps (par {par})",
  attempt: "try {attempt}",
  streak: "{count} days in a row",
};

/** @type {typeof en} */
const zh = {
  dailyPitch: "一个 4×4 盘面，今天人人相同。",
  dailyRules: "第一次不靠提示完成的成绩，就是今天的成绩。盘面出现即开始计时。",
  playDaily: "开始",
  keepStreak: "已连续 {count} 天，完成今天的盘面即可延续。",
  comeBack: "再试只算练习。零点更新盘面。",
  firstStands: "这次只算练习，成绩以第一次完成为准：",
  notYetSolved: "不靠提示完成，才有成绩和连续天数。",
  daysInARow: "连续天数",
  parIs: "参考 {par}",
  whatParIs: "参考成绩是程序解法的步数，每步按 1 秒计。",
  yourResult: "你的成绩，可粘贴到聊天中",
  copyResult: "复制成绩去分享",
  dailyOf: "Tilerace 每日一局 {date}",
  stepsAndPar: "{steps} 步（参考 {par} 步）",
  attempt: "第 {attempt} 次尝试",
  streak: "连续 {count} 天",
};

addWords({ en, zh });
