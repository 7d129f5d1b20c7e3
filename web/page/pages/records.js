// `/top`, the leaderboards, and `/me`, a player's own history and identity.

import { Refusal, get } from "../api.js";
import { presets } from "../core.js";
import { button, h, table } from "../dom.js";
import { recallIdentity } from "../identity.js";
import { describeHistory, describeLeaderboard, tokenIn } from "../local.js";
import { lasting } from "../memory.js";
import { nameField } from "../parts/name.js";
import { publicOrigin } from "../parts/public-link.js";
import { showCard } from "../parts/shell.js";
import { go } from "../router.js";
import { carryButton, offerFreshStart, offerIdentity } from "./identity.js";
import { dataButtons } from "./personal.js";
import { orProblem } from "./problem.js";
import { replayPage } from "./replay.js";

/** @import * as T from "../generated/types.js" */

/** A longer list has its links to other pages at both ends. */
const SCREENFUL = 12;

/** @param {URLSearchParams} query @param {AbortSignal} leaving */
export function leaderboardPage(query, leaving) {
  const [preset, offset] = [query.get("preset")?.toLowerCase() ?? "sprint", query.get("offset") ?? "0"];
  return orProblem(leaving, async () => {
    /** @type {T.LeaderboardView} */
    const board = JSON.parse(
      describeLeaderboard(
        await get(`/api/leaderboard?${new URLSearchParams({ preset, offset })}`, leaving, lasting.get("token")),
      ),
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
    const address = (/** @type {number | null} */ start) => start !== null && `/top?preset=${preset}&offset=${start}`;
    const pages = () => pager(address(board.previous), address(board.next));
    showCard(
      "Leaderboard",
      h("div", { class: "row" }, ...tabs),
      board.standing && h("b", {}, board.standing),
      pages(),
      board.rows.length > 0 && ranking(board),
      h("p", { class: "muted" }, board.note),
      board.rows.length > SCREENFUL && pages(),
    );
  });
}

/** The viewer's row is marked, and comes first if it belongs on another page. @param {T.LeaderboardView} board */
function ranking({ rows, own }) {
  const place = rows.findIndex((row) => String(row) === String(own));
  const shown = own && place < 0 ? [own, ...rows] : rows;
  const made = table(
    ["Rank", "Player", "Rating", "Games"],
    shown.map(([rank, player, ...figures]) => [rank, h("bdi", {}, player), ...figures]),
  );
  if (own) made.tBodies[0].rows[Math.max(place, 0)].setAttribute("aria-current", "true");
  return made;
}

/** @param {URLSearchParams} query @param {AbortSignal} leaving */
export function historyPage(query, leaving) {
  const offered = tokenIn(location.href);
  // The server pages only towards the past, so the address holds the start of every page up to this one.
  const starts = query.get("before")?.match(/\d+/g) ?? [];
  const address = (/** @type {unknown[]} */ trail) => (trail.length ? `/me?before=${trail}` : "/me");
  /** @param {string | null} token @returns {Promise<T.HistoryView>} */
  const load = async (token) =>
    JSON.parse(describeHistory(token && (await get(`/api${address(starts.slice(-1))}`, leaving, token))));

  // The key must not stay in the address bar, or in the browser's history.
  history.replaceState(history.state, "", address(starts));
  return orProblem(leaving, async () => {
    const [origin] = await Promise.all([publicOrigin(leaving), recallIdentity()]);
    const own = lasting.get("token");
    if (offered && offered !== own) return offerIdentity(offered, await load(offered), own, origin);
    const record = await load(own).catch((error) =>
      error instanceof Refusal && error.code === "bad_token" ? null : Promise.reject(error),
    );
    if (!record) return offerFreshStart();
    const { summary, notice, bests, matches, next } = record;
    const rows = starts.length ? matches : [...bests, ...matches];
    const pages = () =>
      pager(starts.length > 0 && address(starts.slice(0, -1)), next !== null && address([...starts, next]));
    showCard(
      "History",
      h("p", { class: "muted" }, summary),
      notice && h("p", { class: "problem" }, notice),
      nameField(),
      h("div", { class: "row" }, fileOpener(), own && carryButton(own, origin)),
      own && dataButtons(own, leaving),
      pages(),
      h("ul", { class: "list" }, ...rows.map(matchRow)),
      rows.length > SCREENFUL && pages(),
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

/** Links to the pages on either side. Both are always there, so that neither moves. @param {string | false} previous @param {string | false} next */
function pager(previous, next) {
  const link = (/** @type {string | false} */ href, /** @type {string} */ label) =>
    href ? h("a", { href, class: "button" }, label) : h("button", { type: "button", disabled: true }, label);
  return (previous || next) && h("div", { class: "row pager" }, link(previous, "Previous"), link(next, "More"));
}
