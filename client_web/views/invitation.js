// The room's code, link and QR code.

import { state } from "../state.js";
import { $, field, fill, write } from "./dom.js";

/** @param {typeof import("../app/actions.js")} actions */
export function invitationView(actions) {
  $("copy").onclick = () => actions.copy(field("link"));
  $("share").onclick = () => actions.share(field("link"));
  $("share").hidden = !navigator.share;

  return (/** @type {string} */ code) => {
    const { url, shared } = state.address;
    const link = `${url}?room=${code}`;
    const qr = `api/qr?link=${encodeURIComponent(link)}`;
    write($("room-code"), code);
    fill(field("link"), link);
    if (shared && $("qr").getAttribute("src") !== qr) $("qr").setAttribute("src", qr);
    $("qr").hidden = !shared;
    $("local-only").hidden = shared !== false;
  };
}
