const LEAST_PIXELS = 10;

/**
 * Makes the text of a box of fixed size smaller whenever it would not fit, so that long words move nothing else.
 * @template {HTMLElement} Box
 * @param {Box} box
 */
export function fitted(box) {
  function fit() {
    box.style.fontSize = "";
    let size = Math.ceil(parseFloat(getComputedStyle(box).fontSize));
    while (box.scrollHeight > box.clientHeight && size > LEAST_PIXELS) box.style.fontSize = `${--size}px`;
  }
  new ResizeObserver(fit).observe(box);
  let pattern = "";
  function onText() {
    // Digits are all of one width, so a number that changes with every move costs no layout here.
    const next = box.textContent.replace(/\d/g, "0");
    if (next !== pattern) fit();
    pattern = next;
  }
  new MutationObserver(onText).observe(box, { subtree: true, childList: true, characterData: true });
  return box;
}
