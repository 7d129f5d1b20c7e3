// Who the player is, at `/me`, and carrying that to another device.

import { button, h } from "../dom.js";
import { identityLink } from "../local.js";
import { lasting, thisTab } from "../memory.js";
import { qrCode, shareBox } from "../parts/share.js";
import { openDialog, showCard } from "../parts/shell.js";
import { redirect } from "../router.js";

/** @import * as T from "../generated/types.js" */

export { nameField } from "../parts/name.js";

/** @param {string} token */
export const carryButton = (token) =>
  button("Use on another device", () => openDialog("Use on another device", ...identityDetails(token)));

/** @param {string} token */
function identityDetails(token) {
  const link = identityLink(location.origin, token);
  const note =
    "Open this link there, or give it to race2048 identity. Whoever has it can play as you, so keep it to yourself.";
  return [h("p", {}, note), h("div", { class: "invite" }, qrCode(link), shareBox(link, "Identity link"))];
}

/** @param {string} token @param {T.HistoryView} theirs @param {string | null} own */
export function offerIdentity(token, theirs, own) {
  function accept() {
    lasting.set("token", token);
    if (theirs.name) lasting.set("name", theirs.name);
    for (const memory of [lasting, thisTab]) memory.set("seat", null);
    redirect("/me");
  }
  const warning = "This browser has played here already. Keep this link if you want to be that player again.";
  showCard(
    "Play as this player?",
    h("p", {}, theirs.summary),
    own &&
      h(
        "div",
        {},
        h("p", { class: "problem" }, warning),
        shareBox(identityLink(location.origin, own), "Your present identity"),
      ),
    h(
      "div",
      { class: "row" },
      button("Yes, this is me", accept, "primary"),
      h("a", { href: "/", class: "button" }, "No"),
    ),
  );
}
