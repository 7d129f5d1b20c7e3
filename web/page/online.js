// Gives the client core a socket.

import { UNREACHABLE } from "./api.js";
import { OnlineGame, randomBytes, soloSlot } from "./core.js";
import { messageOf } from "./dom.js";
import { keep, recallIdentity, storedIdentity } from "./identity.js";
import { lasting, thisTab } from "./memory.js";
import { sounds } from "./parts/sound.js";
import { GameLoop, now } from "./game-loop.js";

/** @import * as T from "./generated/types.js" */
/** @typedef {Exclude<T.Intent, { kind: "create" }> | { kind: "create" } & import("./parts/rules-form.js").Choice & { opponent?: T.Opponent }} Intent */

/** The practice game that is played in the queue is the usual one. */
export const practiceSlot = () => soloSlot(4);

/** What the server called this tab before a reload, or else something that it calls no other. */
const ownWindow = () => Number(thisTab.get("window") ?? new Uint32Array(randomBytes().buffer)[0]);

export class OnlineLoop extends GameLoop {
  /** @type {WebSocket | null} */
  #socket = null;
  #isWatching;

  /**
   * @param {Intent} intent @param {(view: T.View) => void} draw @param {AbortSignal} leaving
   * @param {boolean} [isUnasked] Only the address says so, and the browser may have restored the tab by itself.
   */
  constructor(intent, draw, leaving, isUnasked) {
    const client = new OnlineGame(storedIdentity(), JSON.stringify(intent), isUnasked ? ownWindow() : undefined, now());
    super(client, draw, leaving, () => {
      client.setLooking(!document.hidden);
      for (let effect; (effect = client.nextEffect());) this.#perform(JSON.parse(effect));
    });
    this.client = client;
    this.#isWatching = intent.kind === "watch";
    leaving.addEventListener("abort", () => this.#disconnect());
    document.addEventListener("visibilitychange", () => this.update(), { signal: leaving });
  }

  /** @param {T.Action} action */
  act(action) {
    if (action === "practise") this.client.practise(lasting.get(practiceSlot()) ?? "", randomBytes());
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
    else if (effect.kind === "keep") keep(effect.value);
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
    const greet = () => ifCurrent(() => (this.client.identify(storedIdentity()), this.client.opened()));
    let cause = UNREACHABLE;
    const recalling = (this.#isWatching ? Promise.resolve() : recallIdentity()).then(
      () => true,
      (error) => ((cause = messageOf(error)), socket.close()),
    );
    socket.onopen = async () => void ((await recalling) && greet());
    socket.onmessage = ({ data }) => ifCurrent(() => this.client.received(data, now()));
    socket.onclose = () => ifCurrent(() => this.client.closed(cause, now()));
  }

  #disconnect() {
    this.#socket?.close();
    this.#socket = null;
  }
}
