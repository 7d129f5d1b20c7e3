// `/top`, the leaderboards, and `/me`, a player's own history and identity.

import { get } from "../api.js";
import { presets } from "../core.js";
import { button, fill, h, messageOf, table } from "../dom.js";
import { describeHistory, describeLeaderboard, identityLink, tokenIn } from "../local.js";
import { lasting, thisTab } from "../memory.js";
import { nameField } from "../parts/name.js";
import { qrCode, shareBox } from "../parts/share.js";
import { openDialog, showCard } from "../parts/shell.js";
import { go, redirect } from "../router.js";
import { replayPage } from "./replay.js";
import { problemPage } from "./problem.js";

/** @import * as T from "../generated/types.js" */

/** @param {URLSearchParams} query @param {AbortSignal} leaving */
export function leaderboardPage(query, leaving) {
  const [preset, offset] = [query.get("preset")?.toLowerCase() ?? "sprint", query.get("offset") ?? "0"];
  return orProblem(leaving, async () => {
    /** @type {T.LeaderboardView} */
    const board = JSON.parse(
      describeLeaderboard(await get(`/api/leaderboard?${new URLSearchParams({ preset, offset })}`, leaving)),
    );
    const tabs = presets()
      .filter(({ rated }) => rated)
      .map((tab) => {
        const isCurrent = tab.preset === preset;
        return h(
          "a",
          {
            href: `/top?preset=${tab.preset}`,
            class: isCurrent ? "button primary" : "button",
            "aria-current": isCurrent && "page",
          },
          tab.name,
        );
      });
    const rows = board.rows.map(([rank, player, ...figures]) => [rank, h("bdi", {}, player), ...figures]);
    showCard(
      "Leaderboard",
      h("div", { class: "row" }, ...tabs),
      rows.length > 0 && table(["Rank", "Player", "Rating", "Games"], rows),
      h("p", { class: "muted" }, board.note),
      board.next != null && h("a", { href: `/top?preset=${preset}&offset=${board.next}`, class: "button" }, "More"),
    );
  });
}

/** @param {AbortSignal} leaving */
export function historyPage(leaving) {
  const [own, offered] = [lasting.get("token"), tokenIn(location.href)];
  /** @param {string | null} token @param {number} [before] @returns {Promise<T.HistoryView>} */
  const load = async (token, before) =>
    JSON.parse(describeHistory(token && (await get(before ? `/api/me?before=${before}` : "/api/me", leaving, token))));

  // The key must not stay in the address bar, or in the browser's history.
  history.replaceState(null, "", "/me");
  return orProblem(leaving, async () => {
    if (offered && offered !== own) return offerIdentity(offered, await load(offered), own);
    const [first, list, more] = [await load(own), h("ul", { class: "list" }), h("div", { class: "row" })];
    /** @param {T.HistoryView} page */
    function add({ matches, next }) {
      list.append(...matches.map(matchRow));
      fill(
        more,
        next != null && button("More", () => (fill(more), orProblem(leaving, async () => add(await load(own, next))))),
      );
    }
    list.append(...first.bests.map(matchRow));
    add(first);
    const carry =
      own && button("Use on another device", () => openDialog("Use on another device", ...identityDetails(own)));
    showCard(
      "History",
      h("p", { class: "muted" }, first.summary),
      first.notice && h("p", { class: "problem" }, first.notice),
      nameField(),
      list,
      more,
      h("div", { class: "row" }, fileOpener(), carry),
    );
  });
}

function fileOpener() {
  const input = h("input", { type: "file", accept: ".json", hidden: true });
  input.onchange = () => [...(input.files ?? [])].forEach((file) => go("/me", (leaving) => replayPage(file, leaving)));
  return h(
    "div",
    { class: "row even" },
    button("Open a replay file", () => input.click()),
    input,
  );
}

/** @param {T.MatchRow} row */
const matchRow = ({ id, title, detail }) =>
  h("li", {}, h("a", { href: `/m/${id}` }, h("b", {}, title), h("span", {}, detail)));

/** @param {string} token */
function identityDetails(token) {
  const link = identityLink(location.origin, token);
  const note =
    "Open this link there, or give it to race2048 identity. Whoever has it can play as you, so keep it to yourself.";
  return [h("p", {}, note), h("div", { class: "invite" }, qrCode(link), shareBox(link, "Identity link"))];
}

/** @param {string} token @param {T.HistoryView} theirs @param {string | null} own */
function offerIdentity(token, theirs, own) {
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

/** @param {AbortSignal} leaving @param {() => Promise<unknown>} work */
const orProblem = (leaving, work) => work().catch((error) => leaving.aborted || problemPage(messageOf(error)));
