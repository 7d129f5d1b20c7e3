// The first tap of a double tap may change what lies under the finger. The second was not meant for that.

const DOUBLE_TAP_MS = 350;
const FINGER_PIXELS = 24;

export function ignoreStrayTaps() {
  /** @type {{ click: MouseEvent, control: unknown } | undefined} */
  let first;
  let isTouch = false;
  addEventListener("pointerdown", ({ pointerType }) => void (isTouch = pointerType === "touch"), true);

  /** @param {MouseEvent} click */
  function onClick(click) {
    const element = click.target instanceof Element && click.target.closest("a, button");
    // A key or a script counts no clicks.
    if (click.detail === 0) return;
    const control = element instanceof HTMLElement && (element.dataset.action ?? element);
    // Not every browser counts taps.
    const isQuickTap =
      isTouch &&
      first &&
      click.timeStamp - first.click.timeStamp < DOUBLE_TAP_MS &&
      Math.hypot(click.x - first.click.x, click.y - first.click.y) < FINGER_PIXELS;
    if ((click.detail > 1 || isQuickTap) && first?.control && control !== first.control) {
      click.preventDefault();
      click.stopPropagation();
    } else {
      first = { click, control };
    }
  }
  addEventListener("click", onClick, true);
}
