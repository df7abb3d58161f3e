import { addWords } from "../words/words.js";

const en = {
  rounds: "Rounds",
  roundCount: "{count}",
  restartsMatch: "This ends the match and clears its points.",
  sitOut: "Sit out, and only run the races",
  noWindow: "No limit",
  absentHelp: "Someone back on another device? Tap their old name to hand them that seat.",
  "reason.no_racers": "Everyone sits out, so nobody would race.",
  chosenElsewhere: "Chosen earlier, and hidden",
  "reason.size_range": "A board cannot be {size}. Each side must be 2 to 10.",
  "reason.size_text": "“{text}” is not a size. Write it like 4x4.",
  "reason.size_conflict": "The size says {size}, but the board is {found}. Correct one of them.",
  "reason.size_needed":
    "{found} cells fit several shapes. Put the size first, like “{example}: …”.",
  "reason.no_size": "No board has {found} cells. Look for a missing or extra number.",
  "reason.cell_count": "A {size} board needs {cells} cells, not {found}.",
  "reason.ragged_rows": "Row {row} has {found} cells and needs {cells}. Write the blank as 0.",
  "reason.tile_text": "“{text}” is not a tile. Use numbers, with 0 for the blank.",
  "reason.wrong_tiles": "Use each of 0 to {last} once. Repeated: {repeated}. Missing: {missing}.",
  "reason.board_empty": "Write the board like 1 2 3/4 5 6/7 0 8.",
  "reason.board_length": "That is too long for a board. Paste only its numbers.",
  "reason.board_index": "“{text}” looks like an index, not part of the board. Remove it.",
  "reason.board_moves": "These are moves, not a board. Write its tiles, like 1 2 3/4 5 6/7 0 8.",
  "reason.unsolvable":
    "This board cannot reach our goal, 1 to {last} with the blank last. Swap any two tiles.",
  "goal.blank_first": "It can be solved for a goal with the blank first, as some files assume.",
  "reason.solved": "This board is solved already. Mix it up.",
  "reason.seed_length": "Type a seed of 1 to {max} characters.",
  "reason.setting_range": "Choose a whole number from {min} to {max}.",
  "reason.below_seated": "{seated} are here already. Choose at least that many.",
};

/** @type {typeof en} */
const zh = {
  rounds: "局数",
  roundCount: "{count}",
  restartsMatch: "这会结束当前比赛并清空积分。",
  sitOut: "只主持，不参赛",
  noWindow: "不限",
  absentHelp: "有人换了设备回来？点击原来的名字，即可把座位交给对方。",
  "reason.no_racers": "所有人都不参赛，无法开始。",
  chosenElsewhere: "之前已指定，内容不显示",
  "reason.size_range": "不支持 {size}，每边须为 2 到 10。",
  "reason.size_text": "“{text}”不是尺寸，请写成 4x4 这样。",
  "reason.size_conflict": "尺寸是 {size}，盘面却是 {found}，请改正其一。",
  "reason.size_needed": "{found} 格可以排成多种形状。请在前面写上尺寸，如“{example}: …”。",
  "reason.no_size": "没有 {found} 格的盘面，请检查是否多写或漏写。",
  "reason.cell_count": "{size} 的盘面应有 {cells} 格，而不是 {found} 格。",
  "reason.ragged_rows": "第 {row} 行有 {found} 格，应为 {cells} 格。空格请写 0。",
  "reason.tile_text": "“{text}”不是方块。请用数字，空格写 0。",
  "reason.wrong_tiles": "0 到 {last} 须各出现一次。重复：{repeated}。缺少：{missing}。",
  "reason.board_empty": "请按 1 2 3/4 5 6/7 0 8 的格式填写盘面。",
  "reason.board_length": "内容太长，请只粘贴盘面的数字。",
  "reason.board_index": "“{text}”像是序号，不是盘面的一部分，请删掉。",
  "reason.board_moves": "这是走法，不是盘面。请按 1 2 3/4 5 6/7 0 8 的格式填写数字。",
  "reason.unsolvable":
    "这个盘面排不成我们的目标（1 到 {last}，空格在最后）。交换任意两个方块即可。",
  "goal.blank_first": "如果目标是空格在最前（有些文件如此），它是有解的。",
  "reason.solved": "这个盘面已经排好了，请先打乱。",
  "reason.seed_length": "请输入 1 到 {max} 个字符的种子。",
  "reason.setting_range": "请输入 {min} 到 {max} 的整数。",
  "reason.below_seated": "房间里已有 {seated} 人，上限不能更低。",
};

addWords({ en, zh });
