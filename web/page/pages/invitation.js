// `/r/CODE`. Opening it takes no seat: chat programs open links to preview them.

import { get } from "../api.js";
import { describeRoom, parseInvitation } from "../core.js";
import { button, h, ruleList } from "../dom.js";
import { recallIdentity } from "../identity.js";
import { lasting } from "../memory.js";
import { confirmName, nameField } from "../parts/name.js";
import { showCard } from "../parts/shell.js";
import { replace } from "../router.js";
import { orProblem, problemPage } from "./problem.js";
import { visitPage } from "./visit.js";

/** @param {AbortSignal} leaving */
export function invitationPage(leaving) {
  const link = linkInAddress();
  if (!link) return problemPage("This link holds no room code. Ask your friend to send it again.");
  const { code } = link;
  if (link.is_to_watch) return visitPage({ kind: "watch", code }, leaving);
  return orProblem(leaving, async () => {
    // The visit asks again, and says so if it cannot.
    await recallIdentity().catch(() => {});
    const room = describeRoom(await get(`/api/rooms/${code}`, leaving, lasting.get("token")));
    if (room.admission === "return") return visitPage({ kind: "join", code }, leaving, true);
    const enter = () => confirmName() && replace((next) => visitPage({ kind: "join", code }, next));
    const join = room.admission === "join" && button("Join", enter, "primary");
    if (join) join.autofocus = true;
    const watch = h("a", { href: `/r/${room.watch_code}?watch`, class: join ? "button" : "button primary" }, "Watch");
    showCard(
      room.headline,
      h("p", { class: "muted" }, room.title),
      ruleList(room.rules),
      join && nameField(undefined, enter),
      h("div", { class: "row" }, join, watch),
    );
  });
}

function linkInAddress() {
  try {
    return parseInvitation(
      location.origin + decodeURIComponent(location.pathname).replaceAll(" ", "") + location.search,
    );
  } catch {
    return null;
  }
}
