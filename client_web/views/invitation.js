// The room's code, link and QR code.

import { $, field, write } from "../dom.js";
import { roomQuery } from "../journey.js";
import { redraw, toast } from "../state.js";
import { t } from "../words.js";

const local = /^(127\.[\d.]+|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost)$/.test(location.hostname);

/** @type {string | null} Where other devices find this page. Null if they cannot. */
let address = local ? null : location.origin + location.pathname;
let known = !local;
let asked = !local;

/**
 * A link to this page that works on other devices, if any does.
 * @param {string} query
 */
export function linkTo(query) {
  if (!asked) askServer();
  return (address ?? location.origin + location.pathname) + query;
}

async function askServer() {
  asked = true;
  const response = await fetch("api/address").catch(() => null);
  address = response?.ok ? (await response.json()).url : null;
  known = true;
  redraw();
}

/** @param {string} code */
export function drawInvitation(code) {
  const link = linkTo(roomQuery(code));
  const qr = `api/qr?link=${encodeURIComponent(link)}`;
  write($("room-code"), code);
  if (field("link").value !== link) field("link").value = link;
  if (address && $("qr").getAttribute("src") !== qr) $("qr").setAttribute("src", qr);
  $("qr").hidden = !address;
  $("local-only").hidden = !known || Boolean(address);
  $("share").hidden = !navigator.share;
}

/**
 * Plain http has no clipboard API, so the text must stand in a field that can be selected.
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 */
export async function copy(input) {
  try {
    await navigator.clipboard.writeText(input.value);
    toast("copied");
  } catch {
    input.focus();
    input.setSelectionRange(0, input.value.length);
    toast(document.execCommand("copy") ? "copied" : "selected");
  }
}

$("copy").onclick = () => copy(field("link"));
$("share").onclick = () =>
  navigator.share({ text: t("tagline"), url: field("link").value }).catch((error) => {
    if (error.name !== "AbortError") copy(field("link"));
  });
