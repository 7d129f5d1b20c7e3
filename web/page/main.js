// Picks the page for the address.

import { ready } from "./core.js";
import { synchronise } from "./identity.js";
import { homePage } from "./pages/home.js";
import { invitationPage } from "./pages/invitation.js";
import { problemPage } from "./pages/problem.js";
import { tvPage } from "./pages/tv.js";
import { queuePage } from "./pages/visit.js";
import { applyTheme } from "./parts/shell.js";
import { startRouter } from "./router.js";

const notLoaded = () => problemPage("The game could not be loaded. Check your connection, and reload.");

/** @param {AbortSignal} leaving */
function pageForAddress(leaving) {
  const [, section, rest = ""] = location.pathname.split("/");
  const query = new URLSearchParams(location.search);
  /** @param {(pages: typeof import("./pages/on-demand.js")) => unknown} open */
  async function onDemand(open) {
    const loading = import("./pages/on-demand.js").then(async (pages) => (await pages.loadLocal(), pages));
    await loading.then((pages) => leaving.aborted || open(pages), notLoaded);
  }
  switch (section) {
    case "":
      return query.has("queue") ? queuePage(query, leaving) : homePage(leaving);
    case "r":
      return invitationPage(leaving);
    case "tv":
      return tvPage(query, leaving);
    case "duel":
      return onDemand((pages) => pages.duelPage(query, leaving));
    case "solo":
      return onDemand((pages) => pages.soloPage(query, leaving));
    case "m":
      return onDemand((pages) => pages.replayPage(rest, leaving));
    case "top":
      return onDemand((pages) => pages.leaderboardPage(query, leaving));
    case "me":
      return onDemand((pages) => pages.historyPage(leaving));
    default:
      return problemPage("There is no such page.");
  }
}

applyTheme();
ready().then(() => {
  startRouter(pageForAddress);
  // No page waits for it: whichever needs the server finds out for itself that it is out of reach.
  synchronise().catch(() => {});
}, notLoaded);
