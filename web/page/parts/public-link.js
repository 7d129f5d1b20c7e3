import { get } from "../api.js";
import { linkCaveat } from "../core.js";
import { h } from "../dom.js";
import { shareBox } from "./share.js";

/** Where others reach this server, which may not be where this browser does. @param {AbortSignal} leaving @returns {Promise<string>} */
export const publicOrigin = async (leaving) =>
  JSON.parse(await get("/api/site", leaving)).public_url ?? location.origin;

/** A link to pass on, and who cannot open it. @param {string} link @param {string} label */
export function publicLink(link, label) {
  const caveat = linkCaveat(link);
  return h("div", {}, shareBox(link, label), caveat && h("p", { class: "muted" }, caveat));
}
