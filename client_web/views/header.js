// The bar above every screen.

import { state } from "../state.js";
import { ConfirmButton } from "./confirm.js";
import { $ } from "./dom.js";

/** @param {typeof import("../app/actions.js")} actions */
export function headerView(actions) {
  const giveUp = new ConfirmButton($("give-up"), actions.giveUp);
  const end = new ConfirmButton($("end"), actions.endRace);
  const leave = new ConfirmButton($("leave"), () => {
    actions.leave();
    actions.go("");
  });
  $("brand").onclick = (event) => {
    event.preventDefault();
    actions.go("");
  };

  return (/** @type {string} */ screen) => {
    const { client } = state;
    const together = screen === "race" && !client?.alone;
    const racing = together && client?.me?.status === "racing";
    $("brand").inert = together;
    $("give-up").hidden = !racing;
    $("end").hidden = !(together && client?.hosting && client.room?.phase === "racing");
    $("leave").hidden = !client || screen === "replay" || racing;
    leave.costly = Boolean(client?.me && client.room?.race && !client.alone);
    giveUp.draw("giveUp");
    end.draw("endRace");
    leave.draw("leave");
  };
}
