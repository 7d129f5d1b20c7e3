// What a key means on any layout.
//
// Moves go by a key's place and offers by its letter, so some layouts put both on one key: Dvorak has O where QWERTY
// has S. Such a key takes the offer, unless the player moves with its neighbours. Then the offer needs Shift.

/** @type {import("../generated/types.js").Dir[]} */
export const DIRS = ["left", "right", "up", "down"];
/** The first cluster plays the first board of a duel. */
const CLUSTERS = [
  ["KeyA", "KeyD", "KeyW", "KeyS"],
  ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"],
  ["KeyH", "KeyL", "KeyK", "KeyJ"],
];

/** What each key types, as far as the browser has told or the player has shown. @type {Map<string, string>} */
const letters = new Map();
/** The keys of every cluster that the player has moved with. @type {Set<string>} */
const movers = new Set();

/** Remembers it too. On a layout with no Latin letters, a key is known by its place. @param {{ key: string, code: string, shiftKey?: boolean }} event */
export function letterOf({ key, code, shiftKey }) {
  const letter = (/^[ -~]+$/.test(key) ? key : code.replace(/Key|Digit/, "")).toLowerCase();
  if (!shiftKey) letters.set(code, letter);
  return letter;
}

// Only Chromium tells, and only on a secure page.
/** @type {{ keyboard?: { getLayoutMap?(): Promise<Map<string, string>> } }} */ (navigator).keyboard
  ?.getLayoutMap?.()
  .then((layout) => layout.forEach((key, code) => letterOf({ key, code })))
  .catch(() => {});

/** Whether the key is the game's to handle. @param {KeyboardEvent} event */
export function isForGame({ target, ctrlKey, altKey, metaKey }) {
  const isTyping = target instanceof Element && target.closest("input:not([type=range], [readonly]), select, dialog");
  return !(ctrlKey || altKey || metaKey || isTyping);
}

/** The move at this key's place, if there is one. @param {KeyboardEvent} event */
export function moveAt({ key, code }) {
  // The number pad's arrows have codes of their own.
  const place = key.startsWith("Arrow") ? key : code;
  const cluster = CLUSTERS.find((places) => places.includes(place));
  return cluster && { cluster, side: Number(cluster !== CLUSTERS[0]), dir: DIRS[cluster.indexOf(place)] };
}

/** @param {string[]} cluster */
export const noteMoveWith = (cluster) => cluster.forEach((place) => movers.add(place));

/** @param {string} letter */
export const playerMovesWith = (letter) => [...movers].some((place) => letters.get(place) === letter);

/** Spells "WASD" and "hjkl" as this keyboard has them. @param {string} text */
export function onThisLayout(text) {
  const spell = (/** @type {string} */ word) =>
    [...word].map((usual) => letters.get(`Key${usual.toUpperCase()}`) ?? usual).join("");
  return text.replace("WASD", (word) => spell(word).toUpperCase()).replace("hjkl", spell);
}
