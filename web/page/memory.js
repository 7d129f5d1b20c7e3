// What the browser remembers. Storage may be blocked or full; values then last as long as the page.

import { toast } from "./parts/toast.js";

/** @param {() => Storage} storage Even naming a blocked one throws. @param {() => void} [onRefused] */
function memory(storage, onRefused) {
  /** @type {Map<string, string | null>} */
  const unsaved = new Map();
  return {
    /** @param {string} key @returns {string | null} */
    get(key) {
      try {
        return unsaved.has(key) ? (unsaved.get(key) ?? null) : storage().getItem(`race2048.${key}`);
      } catch {
        return null;
      }
    },
    /** @param {string} key @param {string | null} value */
    set(key, value) {
      try {
        if (value === null) storage().removeItem(`race2048.${key}`);
        else storage().setItem(`race2048.${key}`, value);
        unsaved.delete(key);
      } catch {
        unsaved.set(key, value);
        onRefused?.();
      }
    },
  };
}

function sayOnce() {
  if (thisTab.get("warned")) return;
  thisTab.set("warned", "true");
  toast("This browser's storage is blocked or full, so your games, name and rating will not be remembered.");
}

export const lasting = memory(() => localStorage, sayOnce);
/** Survives a reload, but another tab does not see it. */
export const thisTab = memory(() => sessionStorage);
