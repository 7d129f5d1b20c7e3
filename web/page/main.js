// Picks the page for the address.

import { Refusal, SILENCE_MS, SILENT, UNREACHABLE, get, pause } from "./api.js";
import { ready, replayIn } from "./core.js";
import { messageOf } from "./dom.js";
import { synchronise } from "./identity.js";
import { homePage } from "./pages/home.js";
import { invitationPage } from "./pages/invitation.js";
import { orProblem, problemPage } from "./pages/problem.js";
import { tvPage } from "./pages/tv.js";
import { queuePage } from "./pages/visit.js";
import { applyTheme } from "./parts/shell.js";
import { ignoreStrayTaps } from "./parts/stray-taps.js";
import { startRouter } from "./router.js";

const NO_WEBASSEMBLY =
  "race2048 needs WebAssembly, which is turned off in this browser. Allow it for this site, or use another browser.";

/** @type {Promise<typeof import("./pages/on-demand.js")> | undefined} */
let onDemandPages;
let hasFailedToLoad = false;

/** @template Code @param {() => Promise<Code>} load @returns {Promise<Code>} */
async function loadCode(load) {
  if (typeof WebAssembly === "undefined") throw new Refusal(NO_WEBASSEMBLY);
  if (hasFailedToLoad) {
    // A browser remembers a failed import, and an upgraded server has other files. A reload mends both, but would end
    // on the browser's own error page if the server were still away.
    await get("/");
    return new Promise(() => location.reload());
  }
  return load().catch((cause) => {
    hasFailedToLoad = true;
    const why = cause instanceof TypeError ? UNREACHABLE : messageOf(cause);
    throw new Error(`The game could not be loaded. ${why}`, { cause });
  });
}

async function loadOnDemandPages() {
  const silence = pause(SILENCE_MS).then(() => Promise.reject(new Error(SILENT)));
  const pages = await Promise.race([import("./pages/on-demand.js"), silence]);
  await pages.loadLocal();
  return pages;
}

/** @param {AbortSignal} leaving */
function pageForAddress(leaving) {
  const [, section, rest = ""] = location.pathname.split("/");
  const query = new URLSearchParams(location.search);
  /** @param {(pages: typeof import("./pages/on-demand.js")) => unknown} open */
  const onDemand = (open) =>
    orProblem(leaving, async () => {
      const pages = await loadCode(() => (onDemandPages ??= loadOnDemandPages()));
      if (!leaving.aborted) await open(pages);
    });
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
      return onDemand((pages) => pages.replayPage(replayIn(location.href) ?? rest, leaving));
    case "top":
      return onDemand((pages) => pages.leaderboardPage(query, leaving));
    case "me":
      return onDemand((pages) => pages.historyPage(query, leaving));
    default:
      return problemPage("There is no such page.");
  }
}

applyTheme();
ignoreStrayTaps();
orProblem(new AbortController().signal, async () => {
  await loadCode(ready);
  startRouter(pageForAddress);
  // No page waits for it: whichever needs the server finds out for itself that it is out of reach.
  synchronise().catch(() => {});
});
