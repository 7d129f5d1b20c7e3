// Who this browser is. The server has the last word on the name, and keeps a copy of the token in a cookie.

import { get } from "./api.js";
import { botLevels, generatedName, storedName } from "./core.js";
import { lasting, thisTab } from "./memory.js";

/** @import * as T from "./generated/types.js" */

/** Fired on the window when the name has changed. */
export const NAME_EVENT = "named";

export function playerName() {
  const stored = storedName(lasting.get("name") ?? "");
  const name = stored ?? generatedName();
  if (!stored) lasting.set("name", name);
  return name;
}

export function botLevel() {
  const [levels, usual] = botLevels();
  return levels.find((level) => String(level) === lasting.get("level")) ?? usual;
}

const isNameShared = () => lasting.get("shared") === playerName();

export function storedIdentity() {
  /** @type {T.Identity} */
  const identity = {
    name: playerName(),
    is_name_shared: isNameShared(),
    token: lasting.get("token"),
    bot: false,
    level: botLevel(),
    left: lasting.get("left"),
    unsent: lasting.get("unsent"),
  };
  return JSON.stringify(identity);
}

/** @param {T.Note} note */
export function keep({ kind, value }) {
  (kind === "window" ? thisTab : lasting).set(kind, value === null ? null : String(value));
  if (kind === "token") synchronise().catch(() => {});
  if (kind === "name") {
    lasting.set("shared", value);
    dispatchEvent(new Event(NAME_EVENT));
  }
}

/** Gives the server any new name, and takes its token and name. */
export async function synchronise() {
  const [token, name] = [lasting.get("token"), playerName()];
  // A name that was made up for empty storage must not replace that of the player in the cookie.
  const request = { name: token && !isNameShared() ? name : null, secure: location.protocol === "https:" };
  const known = JSON.parse(
    await get("/api/identity", undefined, token, { method: "POST", body: JSON.stringify(request) }),
  );
  if (known.token && lasting.get("token") === token) {
    lasting.set("token", known.token);
    if (playerName() === name) keep({ kind: "name", value: known.name });
  }
}

/** Without this, a browser whose storage was emptied would be made a new player. */
export const recallIdentity = async () => void (lasting.get("token") ?? (await synchronise()));

/** @param {string | null} token `null` for a fresh start. */
export function becomePlayer(token) {
  lasting.set("token", token);
  lasting.set("shared", token && playerName());
  for (const key of ["seat", "left"]) lasting.set(key, null);
  return synchronise();
}
