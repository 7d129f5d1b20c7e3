// Gives the client core a socket.

import { OnlineGame, botLevels, randomBytes, soloSlot } from "./core.js";
import { lasting } from "./memory.js";
import { playerName } from "./parts/name.js";
import { sounds } from "./parts/sound.js";
import { GameLoop, now } from "./game-loop.js";

/** @import * as T from "./generated/types.js" */
/** @typedef {Exclude<T.Intent, { kind: "create" }> | { kind: "create" } & import("./parts/rules-form.js").Choice & { opponent?: T.Opponent }} Intent */

/** The practice game that is played in the queue is the usual one. */
export const practiceSlot = () => soloSlot(4);

export function botLevel() {
  const [levels, usual] = botLevels();
  return levels.find((level) => String(level) === lasting.get("level")) ?? usual;
}

function storedIdentity() {
  /** @type {T.Identity} */
  const identity = {
    name: playerName(),
    token: lasting.get("token"),
    bot: false,
    level: botLevel(),
    left: lasting.get("left"),
  };
  return JSON.stringify(identity);
}

export class OnlineLoop extends GameLoop {
  /** @type {WebSocket | null} */
  #socket = null;

  /** @param {Intent} intent @param {(view: T.View) => void} draw @param {AbortSignal} leaving */
  constructor(intent, draw, leaving) {
    const client = new OnlineGame(storedIdentity(), JSON.stringify(intent), now());
    super(client, draw, leaving, () => {
      for (let effect; (effect = client.nextEffect());) this.#perform(JSON.parse(effect));
    });
    this.client = client;
    leaving.addEventListener("abort", () => this.#disconnect());
  }

  /** @param {T.Action} action */
  act(action) {
    if (action === "practise") this.client.practise(lasting.get(practiceSlot()) ?? "", randomBytes());
    if (action === "retry") this.client.identify(storedIdentity());
    super.act(action);
  }

  /** @param {string} name */
  rename(name) {
    this.client.rename(name);
    this.update();
  }

  /** @param {T.Effect} effect */
  #perform(effect) {
    if (effect.kind === "connect") this.#connect();
    else if (effect.kind === "send") this.#socket?.send(effect.value);
    else if (effect.kind === "disconnect") this.#disconnect();
    else if (effect.kind === "save_token") lasting.set("token", effect.value);
    else if (effect.kind === "save_level") lasting.set("level", String(effect.value));
    else sounds.arrival();
  }

  #connect() {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`);
    this.#socket = socket;
    /** @param {() => void} report */
    const ifCurrent = (report) => {
      if (this.#socket !== socket) return;
      report();
      this.update();
    };
    socket.onopen = () => ifCurrent(() => this.client.opened());
    socket.onmessage = ({ data }) => ifCurrent(() => this.client.received(data, now()));
    socket.onclose = () => ifCurrent(() => this.client.closed("The server cannot be reached.", now()));
  }

  #disconnect() {
    this.#socket?.close();
    this.#socket = null;
  }
}
