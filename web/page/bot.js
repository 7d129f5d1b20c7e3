import { SILENCE_MS, SILENT, UNREACHABLE } from "./api.js";
import { problemDialog } from "./pages/problem.js";

/**
 * Returns a way to set the bot a task. It is loaded for the first one, and again after a failure.
 * @param {(answer: string) => void} onAnswer
 * @param {() => void} onFailure No task that was set will be answered.
 * @param {() => void} retry
 * @param {AbortSignal} leaving
 */
export function botWorker(onAnswer, onFailure, retry, leaving) {
  /** @type {Worker | undefined} */
  let worker;
  let timer = 0;
  function stop() {
    clearTimeout(timer);
    worker?.terminate();
    worker = undefined;
  }
  /** @param {string} cause */
  function fail(cause) {
    stop();
    onFailure();
    problemDialog(`The bot could not be loaded. ${cause}`, retry);
  }
  function start() {
    const started = new Worker(WORKER_ADDRESS, { type: "module" });
    timer = setTimeout(() => fail(SILENT), SILENCE_MS);
    started.onerror = () => fail(UNREACHABLE);
    started.onmessage = (/** @type {MessageEvent<string | { failure?: string }>} */ { data }) => {
      clearTimeout(timer);
      if (typeof data === "string") onAnswer(data);
      else if (data.failure) fail(data.failure);
    };
    return started;
  }
  leaving.addEventListener("abort", stop);
  return (/** @type {"analyse" | "hint"} */ task, /** @type {string} */ input) =>
    (worker ??= start()).postMessage({ task, input });
}
