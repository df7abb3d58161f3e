import { addWords } from "../words/words.js";

const en = {
  hint: "Hint",
  watchSolved: "Watch it solved",
  stopSolving: "Stop",
  tap: "Tap",
  "purpose.first": "Top row first. Bring 1 to the top left corner.",
  "purpose.beside": "Bring {tile} beside {other}.",
  "purpose.below": "Bring {tile} below {other}.",
  "purpose.parkInRow": "{tile} and {other} go in together. First park {tile} at the row’s end.",
  "purpose.parkInColumn": "The last two rows go by columns. Park {tile} where {other} belongs.",
  "purpose.freeBelow": "{tile} is stuck. Take it out, and bring it below {other}.",
  "purpose.freeBeside": "{tile} is stuck. Take it out, and bring it beside {other}.",
  "purpose.turn": "Turn {tile} and {other} into place together.",
  "purpose.last": "Turn the last three tiles into place.",
};

/** @type {typeof en} */
const zh = {
  hint: "提示",
  watchSolved: "看演示",
  stopSolving: "停止",
  tap: "依次点",
  "purpose.first": "先排第一行：把 1 移到左上角。",
  "purpose.beside": "把 {tile} 移到 {other} 的右边。",
  "purpose.below": "把 {tile} 移到 {other} 的下面。",
  "purpose.parkInRow": "{tile} 和 {other} 要一起归位。先把 {tile} 停在这一行的末尾。",
  "purpose.parkInColumn": "最后两行按列来排。先把 {tile} 停在 {other} 该在的位置。",
  "purpose.freeBelow": "{tile} 卡住了。先绕出来，再移到 {other} 的下面。",
  "purpose.freeBeside": "{tile} 卡住了。先绕出来，再移到 {other} 的右边。",
  "purpose.turn": "把 {tile} 和 {other} 一起转到位。",
  "purpose.last": "转动最后三块，让它们归位。",
};

addWords({ en, zh });
