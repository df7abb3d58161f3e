// Room codes and links, read as people type and paste them.

/**
 * Reads a room code, or the one in an invitation.
 * @param {string} text
 * @returns {string} Empty if there is none.
 */
export function readCode(text) {
  const typed = (/[?&]room=([^&#\s]+)/i.exec(text)?.[1] ?? text).normalize("NFKC").toUpperCase();
  const code = typed
    .replace(/[\s\p{Pd}]/gu, "")
    .replace(/O/g, "0")
    .replace(/[IL]/g, "1");
  return /^[0-9A-HJKMNP-TV-Z]{6}$/.test(code) ? code : "";
}
