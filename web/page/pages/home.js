import { get, pause, Refusal } from "../api.js";
import { botLevels, describeLive, menu, pageFor, presets, tileStyle, warmUp } from "../core.js";
import { button, fill, h, messageOf, setText } from "../dom.js";
import { botLevel } from "../identity.js";
import { lasting } from "../memory.js";
import { helpButton } from "../parts/help.js";
import { confirmName, nameField } from "../parts/name.js";
import { askForRules, select } from "../parts/rules-form.js";
import { show, summoner } from "../parts/shell.js";
import { go } from "../router.js";
import { startVisit } from "./visit.js";

/** @import { Child } from "../dom.js" */

const LIVE_REFRESH_MS = 4000;
const MOST_LIVE_SHOWN = 8;

/** @param {AbortSignal} leaving */
export function homePage(leaving) {
  const [seat, { tagline, label, note }] = [lasting.get("seat"), menu()];
  const raceFriend = () =>
    confirmName() &&
    askForRules(label("host"), "Create room", { rules: {}, seed: null }, (choice) =>
      startVisit({ kind: "create", ...choice }),
    );
  const queues = presets().map(({ preset, name, title }) =>
    h(
      "button",
      { type: "button", class: "choice", onclick: () => startVisit({ kind: "queue", preset }) },
      h("b", {}, name),
      h("span", {}, title),
    ),
  );
  const main = h(
    "main",
    { class: "home" },
    h("div", { class: "hero" }, logo(), h("h1", {}, tagline), nameField()),
    seat && returnButton(seat, leaving),
    botCard(),
    card(label("host"), note("host"), button(label("host"), raceFriend, "primary"), joinForm()),
    card(label("play"), note("play"), h("div", { class: "choices" }, ...queues)),
    liveCard(leaving),
    card("On this device", note("solo", "duel"), links(["/solo", label("solo")], ["/duel", label("duel")])),
    card("Records", note("history", "leaderboard"), links(["/me", label("history")], ["/top", label("leaderboard")])),
  );
  show(
    "sheet",
    "",
    main,
    helpButton(() => menu().help, leaving),
  );
}

/** It says when someone is in the room, who would otherwise wait in vain. @param {string} code @param {AbortSignal} leaving */
function returnButton(code, leaving) {
  const [label, summon] = [`Return to room ${code}`, summoner()];
  const element = button(label, () => startVisit({ kind: "resume" }), "primary wide");
  async function refresh() {
    const { players, seat } = JSON.parse(await get(`/api/rooms/${code}`, leaving, lasting.get("token")));
    const summons = seat !== null && players.length === 2 ? `${players[1 - seat].name} is waiting` : null;
    setText(element, summons ? `${label}: ${summons}` : label);
    summon(summons);
  }
  (async () => {
    for (let isOpen = true; isOpen && !leaving.aborted; await pause(LIVE_REFRESH_MS))
      await refresh().catch((error) => (isOpen = !(error instanceof Refusal)));
  })();
  return element;
}

/** @param {string} title @param {Child} note @param {Child[]} children */
function card(title, note, ...children) {
  return h(
    "section",
    { class: "card", "aria-label": title },
    h("h2", {}, title),
    h("p", { class: "muted" }, note),
    ...children,
  );
}

/** @param {[string, string][]} targets */
function links(...targets) {
  return h("div", { class: "row even" }, ...targets.map(([href, label]) => h("a", { href, class: "button" }, label)));
}

function botCard() {
  const { label, note } = menu();
  const form = h("form", { class: "bot" }, h("button", { class: "primary" }, label("bot")));
  form.append(
    select(
      "Level",
      "level",
      botLevels()[0].map((level) => [level, String(level)]),
      botLevel(),
    ),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const opponent = { bot: Number(new FormData(form).get("level")) };
    startVisit({ kind: "create", rules: warmUp(), seed: null, opponent });
  };
  return card(label("bot"), `${note("bot")} Level 1 is a beginner; level 8 is all but perfect.`, form);
}

function logo() {
  const tiles = [8, 16, 64, 2048].map((value, place) => {
    const tile = h("span", {}, "2048"[place]);
    tile.style.cssText = tileStyle(value);
    return tile;
  });
  return h("div", { class: "tile-word", "aria-hidden": "true" }, ...tiles);
}

function joinForm() {
  const problem = h("span", { class: "problem", role: "alert" });
  const input = h("input", {
    placeholder: "Link or code",
    "aria-label": "Link or code",
    autocapitalize: "characters",
    autocomplete: "off",
  });
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    try {
      const link = pageFor(input.value, location.origin);
      if (link.startsWith(`${location.origin}/`)) go(link);
      else location.assign(link);
    } catch (error) {
      setText(problem, messageOf(error));
    }
  }
  return h("form", { class: "join", onsubmit }, input, h("button", {}, menu().label("join")), problem);
}

/** @param {AbortSignal} leaving */
function liveCard(leaving) {
  const [total, list] = [h("span", {}, "Looking for matches…"), h("ul", { class: "list" })];
  async function refresh() {
    const live = describeLive(await get("/api/live", leaving));
    setText(total, live.total);
    // Not from under someone who is choosing with the keyboard.
    if (list.contains(document.activeElement)) return;
    const rows = live.matches
      .slice(0, MOST_LIVE_SHOWN)
      .map(({ code, players, standing }) =>
        h("li", {}, h("a", { href: `/r/${code}?watch` }, h("b", {}, players), h("span", {}, standing))),
      );
    fill(list, ...rows);
  }
  (async () => {
    while (!leaving.aborted) {
      if (!document.hidden) await refresh().catch((error) => setText(total, messageOf(error)));
      await pause(LIVE_REFRESH_MS);
    }
  })();
  return card(menu().label("watch"), total, list, h("a", { href: "/tv", class: "button" }, "Watch TV"));
}
