// The part of the Rust core for games on this device. Only the pages that need it load it.

import { download } from "./api.js";
import init from "./generated/local.js";
import wasmAddress from "./generated/local_bg.wasm";

export * from "./generated/local.js";

export const loadLocal = async () => init({ module_or_path: await (await download(wasmAddress)).arrayBuffer() });
