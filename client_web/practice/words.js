import { addWords } from "../words/words.js";

const en = {
  goal: "The goal: the tiles in order, with the blank last",
  howToMove: "Make the board look like this. Tap a tile next to the blank to slide it.",
  yourBest: "Best",
  averageOf5: "ao5",
  averageOf12: "ao12",
  yourTimes: "Your times on {size} ({count})",
  timesPlot: "Your last {count} times",
  averagesNote:
    "ao5 and ao12 average your last 5 and 12, without the best and the worst. A board that you start and drop is a DNF.",
  downloadSolves: "Download all (CSV)",
  helpGiven: "You had help: it won’t count.",
  helpCostsTry: "With help, this try won’t count.",
  helpedNote: "With help, it counts for no best. Try one on your own!",
};

/** @type {typeof en} */
const zh = {
  goal: "目标：数字按顺序排好，空格在最后",
  howToMove: "把盘面排成这个样子。点击空格旁的方块，它就会滑过去。",
  yourBest: "最快",
  averageOf5: "ao5",
  averageOf12: "ao12",
  yourTimes: "你的 {size} 成绩（{count} 局）",
  timesPlot: "最近 {count} 局的用时",
  averagesNote: "ao5、ao12 是最近 5 局、12 局去掉最好和最差后的平均。动过又换掉的盘面记为未完成。",
  downloadSolves: "下载全部（CSV）",
  helpGiven: "已用过提示，这一局不计成绩。",
  helpCostsTry: "如果用提示，这次尝试不计成绩。",
  helpedNote: "用了提示，不计入纪录。自己试一局吧！",
};

addWords({ en, zh });
