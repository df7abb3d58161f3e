import { addWords } from "../words/words.js";

const en = {
  replay: "Replay",
  play: "Play",
  pause: "Pause",
  stepBack: "One step back",
  stepOn: "One step on",
  speed: "Speed",
  position: "Time in the race",
  plot: "Distance from solved",
  plotNote: "The band shows who led. Each ring is a change of lead.",
  copyReplay: "Copy replay link",
  downloadRecord: "Record (JSON)",
  downloadResults: "Results (CSV)",
};

/** @type {typeof en} */
const zh = {
  replay: "回放",
  play: "播放",
  pause: "暂停",
  stepBack: "后退一步",
  stepOn: "前进一步",
  speed: "速度",
  position: "比赛进度",
  plot: "离完成还有多远",
  plotNote: "色带表示领先者，圆圈表示领先易主。",
  copyReplay: "复制回放链接",
  downloadRecord: "记录（JSON）",
  downloadResults: "成绩（CSV）",
};

addWords({ en, zh });
