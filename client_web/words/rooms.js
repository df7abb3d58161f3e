// The words of rooms that last. They are loaded with a room, or with the home page's list of them.

import { addWords } from "./words.js";

export const en = {
  yourRooms: "Your rooms",
  boardWaits: "Today’s board waits",
  tryWaits: "Your try is running",
  playedToday: "Played today ✓",
  keptFor: "This room and its link are kept for {days} days after you last use them.",
  offerLeague: "Play a board here every day",
  league: "League: a board every day",
  leagueSize: "League size",
  leagueShuffle: "League shuffle",
  roomTitle: "Room name",
  givesRoomAway: "If you leave, the room is no longer yours. To keep it, just close the page.",
  leavesList: "If you leave, this room goes off your list. To keep it, just close the page.",
  notLeft: "The server could not be told, so you have not left. You still have your seat.",
  notHere: "Not here ({count})",
  letBack: "Let back in",
  unlock: "Unlock",
  noted: "OK",
  removedBy: "{by} removed {name}.",
  lockedBy: "{by} locked the room.",
  ownersSeat: "This is the room’s owner. Only they can change their seat.",
  personalLink: "Your personal link",
  linkIsKey:
    "It opens your seat on another device, or after this one forgets it. It is a key: whoever has it plays as you, so send it only to yourself.",
  copyKey: "Get the link",
  sheetLocked: "This room is locked, so its sheets are only for its racers.",
  badTitle: "Type a name of up to 40 characters.",
  // A try may be refused before its league's own words are here.
  "reason.no_league": "This room’s league is turned off.",
  "reason.day_not_open": "That day is not open. Check this device’s date.",
  "reason.tried": "You have had your try at that day’s board.",
  "reason.try": "That cannot be done during a try.",
};

/** @type {typeof en} */
export const zh = {
  yourRooms: "你的房间",
  boardWaits: "今天还没玩",
  tryWaits: "计时进行中",
  playedToday: "今天已玩 ✓",
  keptFor: "房间和链接会在最后一次使用后保留 {days} 天。",
  offerLeague: "每天在这里玩一局",
  league: "联赛：每天一局",
  leagueSize: "联赛尺寸",
  leagueShuffle: "联赛难度",
  roomTitle: "房间名称",
  givesRoomAway: "离开后房间就不再属于你。想保留房间，直接关闭页面即可。",
  leavesList: "离开后，这个房间会从你的列表里消失。想保留，直接关闭页面即可。",
  notLeft: "没能通知服务器，所以你并没有离开，座位仍然保留。",
  notHere: "不在房间（{count}）",
  letBack: "允许回来",
  unlock: "解锁",
  noted: "知道了",
  removedBy: "{by} 移出了 {name}。",
  lockedBy: "{by} 锁定了房间。",
  ownersSeat: "这是房间的主人，只有本人能更改这个座位。",
  personalLink: "你的专属链接",
  linkIsKey:
    "换了设备，或这台设备忘了你，都能用它回到座位。它就是钥匙：谁拿到都能以你的身份参赛，所以只发给自己。",
  copyKey: "获取链接",
  sheetLocked: "房间已锁定，只有房间里的选手才能下载表格。",
  badTitle: "名称最多 40 个字符。",
  "reason.no_league": "这个房间的联赛已关闭。",
  "reason.day_not_open": "这一天没有开放，请检查设备的日期。",
  "reason.tried": "这一天你已经玩过了。",
  "reason.try": "联赛计时中不能这样做。",
};

addWords({ en, zh });
