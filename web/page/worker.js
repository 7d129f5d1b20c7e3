// The bot, off the page's thread. It posts its own answers.

import { download } from "./api.js";
import { messageOf } from "./dom.js";
import init, { analyse, hint } from "./generated/search.js";
import wasmAddress from "./generated/search_bg.wasm";

// The page times the wait for this script, and `download` the rest.
postMessage({});
const load = () => download(wasmAddress).then((module) => init({ module_or_path: module.arrayBuffer() }));
/** @type {Promise<unknown> | undefined} */
let loaded;

onmessage = (/** @type {MessageEvent<{ task: "analyse" | "hint", input: string }>} */ { data }) =>
  (loaded ??= load())
    .then(() => ({ analyse, hint })[data.task](data.input))
    .catch((error) => postMessage({ failure: messageOf(error) }));
