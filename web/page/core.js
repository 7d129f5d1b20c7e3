// The Rust core. Values cross as JSON, and their types are generated from the Rust ones.

import init, * as wasm from "./generated/core.js";
import wasmAddress from "./generated/core_bg.wasm";

/** @import * as T from "./generated/types.js" */

export const ready = () => init({ module_or_path: wasmAddress });

export const { OnlineGame, checkName, linkCaveat, pageFor, replayIn, soloSlot, storedName, tileStyle } = wasm;

/** Unlike the rest of the crypto API, this works over plain http. */
export const randomBytes = () => crypto.getRandomValues(new Uint8Array(32));

export const generatedName = () => wasm.generatedName(randomBytes());

/** @returns {T.PresetView[]} */
export const presets = () => JSON.parse(wasm.presets());

export function menu() {
  /** @type {[string, [T.Entry, string, string][], string, T.Help]} */
  const [tagline, rows, practiceNote, help] = JSON.parse(wasm.menu());
  const part = (/** @type {T.Entry} */ entry) => rows.find((row) => row[0] === entry) ?? rows[0];
  return {
    tagline,
    practiceNote,
    help,
    label: (/** @type {T.Entry} */ entry) => part(entry)[1],
    note: (/** @type {T.Entry[]} */ ...entries) => entries.map((entry) => `${part(entry)[2]}.`).join(" "),
  };
}

/** @returns {T.Rules} */
export const warmUp = () => JSON.parse(wasm.warmUp());

/** @param {Partial<T.RuleChoices>} choices @param {boolean} knownSeed @returns {T.RulesForm} */
export const rulesForm = (choices, knownSeed) => JSON.parse(wasm.rulesForm(JSON.stringify(choices), knownSeed));

/** Throws if the text holds no code. @param {string} text @returns {T.Invitation} */
export const parseInvitation = (text) => JSON.parse(wasm.parseInvitation(text));

/** @param {string} body of `/api/live` @returns {T.LiveView} */
export const describeLive = (body) => JSON.parse(wasm.describeLive(body));

/** @param {string} body of `/api/rooms/CODE` @returns {T.InvitationView} */
export const describeRoom = (body) => JSON.parse(wasm.describeRoom(body));

/** Every level, and the one to start on. @returns {[number[], number]} */
export const botLevels = () => JSON.parse(wasm.botLevels());
