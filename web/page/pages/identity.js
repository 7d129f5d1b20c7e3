// Who the player is, at `/me`, and carrying that to another device.

import { button, h } from "../dom.js";
import { becomePlayer } from "../identity.js";
import { identityLink } from "../local.js";
import { publicLink } from "../parts/public-link.js";
import { qrCode } from "../parts/share.js";
import { openDialog, showCard } from "../parts/shell.js";
import { redirect } from "../router.js";
import { problemPage } from "./problem.js";

/** @import * as T from "../generated/types.js" */

/** The page that follows says so if the server is out of reach. @param {string | null} token */
const switchTo = (token) =>
  becomePlayer(token)
    .catch(() => {})
    .then(() => redirect("/me"));

/** @param {string} token @param {string} origin */
export function carryButton(token, origin) {
  const link = identityLink(origin, token);
  const note =
    "Open this link there, or give it to race2048 identity. Whoever has it can play as you, so keep it to yourself.";
  const details = () => h("div", { class: "invite" }, qrCode(link), publicLink(link, "Identity link"));
  return button("Use on another device", () => openDialog("Use on another device", h("p", {}, note), details()));
}

/** @param {string} token @param {T.HistoryView} theirs @param {string | null} own @param {string} origin */
export function offerIdentity(token, theirs, own, origin) {
  const warning = "This browser has played here already. Keep this link if you want to be that player again.";
  showCard(
    "Play as this player?",
    h("p", {}, theirs.summary),
    own &&
      h(
        "div",
        {},
        h("p", { class: "problem" }, warning),
        publicLink(identityLink(origin, own), "Your present identity"),
      ),
    h(
      "div",
      { class: "row" },
      button("Yes, this is me", () => switchTo(token), "primary"),
      h("a", { href: "/", class: "button" }, "No"),
    ),
  );
}

export function offerFreshStart() {
  problemPage(
    "This server does not know the player that this browser remembers. They were erased, or its data was replaced.",
    button("Start afresh", () => switchTo(null), "primary"),
  );
}
