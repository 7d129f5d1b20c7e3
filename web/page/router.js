/** A page lives until `leaving` fires. @typedef {(leaving: AbortSignal) => unknown} Page */

let current = new AbortController();
/** @type {Page} */
let pageForAddress = () => {};
/** A page that is shown while the one at `over` lives on. @type {{ over: string, ending: AbortController } | undefined} */
let cover;

export const isCovering = () => cover !== undefined;

function uncover() {
  cover?.ending.abort();
  cover = undefined;
}

/** Like `go`, but the current page is not ended, and going back returns to it. Returns the new one's `leaving`. @param {string} address */
export function goOver(address) {
  cover = { over: location.href, ending: new AbortController() };
  history.pushState(null, "", address);
  pageForAddress(cover.ending.signal);
  return cover.ending.signal;
}

/** Ends the current page, and shows another at the same address. @param {Page} page */
export function replace(page) {
  current.abort();
  uncover();
  current = new AbortController();
  return page(current.signal);
}

/** Shows the page for an address that the history has led to, scrolled as it was left. */
async function revisit() {
  if (cover?.over === location.href) return uncover();
  const top = history.state?.top;
  const shown = refresh();
  const { signal } = current;
  await shown;
  if (top && !signal.aborted) scrollTo(0, top);
}

/** @param {string} address @param {Page} [page] */
export function go(address, page = pageForAddress) {
  history.replaceState({ top: scrollY }, "");
  history.pushState(null, "", address);
  replace(page);
}

export const refresh = () => replace(pageForAddress);

/** Like `go`, but the back button skips the page that is left. @param {string} address */
export function redirect(address) {
  history.replaceState(null, "", address);
  refresh();
}

/** @param {Page} pick */
export function startRouter(pick) {
  pageForAddress = pick;
  // The browser would scroll before a list has loaded.
  history.scrollRestoration = "manual";
  addEventListener("popstate", revisit);
  addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (link?.origin === location.origin && !link.hasAttribute("download") && !elsewhere) {
      event.preventDefault();
      (link.href === location.href ? redirect : go)(link.href);
    }
  });
  revisit();
}
