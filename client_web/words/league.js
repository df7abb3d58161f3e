// The league's words, which are loaded with it.

import { addWords } from "./words.js";

export const en = {
  playToday: "Play today’s board",
  makeUp: "Make up this day",
  firstToPlay: "Nobody has played it yet. Set the time to beat!",
  hasPlayed: "{names} has played it.",
  havePlayed: "{names} have played it.",
  oneTry: "You have one try. The clock starts with the board.",
  placeSoFar: "{place} of {count} so far",
  finalPlace: "{place} of {count}",
  firstIn: "You set the time to beat",
  notSolved: "Not solved",
  notPlayed: "Not played",
  stillToPlay: "Still to play: {names}",
  allPlayed: "Everyone has played.",
  dayTimes: "Everyone’s times",
  playingNow: "playing",
  backToToday: "Back to today",
  thisWeek: "This week",
  lastWeek: "Last week",
  earlierWeek: "Earlier week",
  laterWeek: "Later week",
  missedHelp: "Tap a + to make up a day that you missed.",
  weekStillOpen: "Last week closes when Sunday is over everywhere.",
  aboutLeague: "Rules and your personal link",
  leagueRule:
    "Everyone has one try at each day’s board. You get a point for solving it, and one for each person you beat. The week runs from Monday to Sunday, and a missed day can be made up until it closes.",
  "level.wins": "On equal points, whoever won more days is ahead.",
  "level.later_round": "On equal points and wins, the later days decide.",
  leagueLocked: "This room is locked, so only its racers see its league.",
  boardIsSecret: "Others can still play this board, so it has no link until its week closes.",
};

/** @type {typeof en} */
export const zh = {
  playToday: "开始今天这一局",
  makeUp: "补玩这一天",
  firstToPlay: "还没有人玩过，来立个标杆吧！",
  hasPlayed: "{names} 已经玩过。",
  havePlayed: "{names} 已经玩过。",
  oneTry: "只有一次机会，盘面出现即开始计时。",
  placeSoFar: "暂列{place}，共 {count} 人",
  finalPlace: "{place}，共 {count} 人",
  firstIn: "你立下了标杆",
  notSolved: "没有完成",
  notPlayed: "没有参加",
  stillToPlay: "还没玩：{names}",
  allPlayed: "大家都玩过了。",
  dayTimes: "大家的成绩",
  playingNow: "进行中",
  backToToday: "回到今天",
  thisWeek: "本周",
  lastWeek: "上周",
  earlierWeek: "前一周",
  laterWeek: "后一周",
  missedHelp: "点 + 可以补玩错过的那一天。",
  weekStillOpen: "等全球各地的周日都结束，上周才结算。",
  aboutLeague: "规则和你的专属链接",
  leagueRule:
    "每天一个盘面，每人一次机会。完成得 1 分，每胜过一人再得 1 分。一周从周一到周日，结算之前都可以补玩错过的日子。",
  "level.wins": "积分相同，赢的天数多的在前。",
  "level.later_round": "积分和赢的天数相同，后面几天成绩好的在前。",
  leagueLocked: "房间已锁定，只有房间里的选手才能看到联赛。",
  boardIsSecret: "别人还可以玩这个盘面，所以结算之前不提供链接。",
};

addWords({ en, zh });
