import { addWords } from "../words/words.js";

const en = {
  watchReplay: "Watch the replay",
  tryAgain: "Try this board again",
  score: "Running score",
  wins: "Wins",
  best: "Best",
  fewest: "Fewest",
  ao5: "ao5",
  scoreNote:
    "ao5 is the mean of the middle three of your last five. Chosen boards count only for wins.",
  pastRaces: "Past races",
  pastRace: "Race {race}",
  chosenMark: "chosen",
  personalBest: "Your best on {size}: {time}, {steps}\u00a0steps",
  newBest: "New personal best!",
};

/** @type {typeof en} */
const zh = {
  watchReplay: "观看回放",
  tryAgain: "再试这个盘面",
  score: "累计战绩",
  wins: "胜场",
  best: "最快",
  fewest: "最少步",
  ao5: "ao5",
  scoreNote: "ao5 是最近五局去掉最好和最差后的平均。指定盘面只计胜场。",
  pastRaces: "历史比赛",
  pastRace: "第 {race} 局",
  chosenMark: "指定",
  personalBest: "你的 {size} 纪录：{time}，{steps} 步",
  newBest: "刷新个人纪录！",
};

addWords({ en, zh });
