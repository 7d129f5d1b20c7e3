/**
 * Walks the page, and describes whatever is clipped, spills out of its box, overlaps, or is too small to read.
 * It runs in the browser, so it uses nothing from outside itself.
 * @param {boolean} mayScroll Whether a part of a game page may need scrolling to.
 */
export function layoutFaults(mayScroll) {
  const [SLACK, LEAST_FONT, LEAST_BOARD] = [1, 10, 90];
  const ALWAYS_SOLID = "button, input, select, svg, img, [role=grid], [role=progressbar]";
  const MEANT_TO_OVERLAP = ".graph :is(svg, .mark), [data-stage=countdown] .banner";

  const root = document.querySelector("dialog:modal") ?? document.body;
  const style = (element) => getComputedStyle(element);
  const lineage = (element) => (element ? [element, ...(element === root ? [] : lineage(element.parentElement))] : []);
  const isShown = (element) =>
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
    !lineage(element).some((each) => style(each).clipPath === "inset(50%)");
  const isSolid = (element) => element.matches(ALWAYS_SOLID) || !/^rgba\(.*, 0\)$/.test(style(element).backgroundColor);
  const tag = (element) => [element.localName, ...element.classList].join(".");
  const boxOf = (element) => element.getBoundingClientRect().toJSON();
  const exceedsAcross = (box, bounds) => box.left < bounds.left - SLACK || box.right > bounds.right + SLACK;
  const exceedsDown = (box, bounds) => box.top < bounds.top - SLACK || box.bottom > bounds.bottom + SLACK;
  const exceeds = (box, bounds) => exceedsAcross(box, bounds) || exceedsDown(box, bounds);
  const shared = (one, other) => ({
    left: Math.max(one.left, other.left),
    right: Math.min(one.right, other.right),
    top: Math.max(one.top, other.top),
    bottom: Math.min(one.bottom, other.bottom),
  });
  const hasArea = ({ left, right, top, bottom }) => right - left > SLACK && bottom - top > SLACK;

  /** Each line of an element's own text, less the blank that a font has above and below its letters. */
  function linesOf(element) {
    const fontSize = parseFloat(style(element).fontSize);
    const texts = [...element.childNodes].filter((node) => node instanceof Text && node.data.trim());
    return texts.flatMap((text) => {
      const range = new Range();
      range.selectNode(text);
      return [...range.getClientRects()].map(({ left, right, top, bottom }) => {
        const blank = Math.max(0, bottom - top - 0.85 * fontSize) / 2;
        const box = { left, right, top: top + blank, bottom: bottom - blank };
        return { element, text, box, fontSize, name: `"${text.data.trim().slice(0, 50)}"` };
      });
    });
  }

  const isGame = document.documentElement.classList.contains("game") && root === document.body;
  /** What an element lets be seen of its content: `now`, and `ever` by scrolling down. */
  function opening(element) {
    const isWindow = element === document.documentElement;
    const { overflowY, contain } = style(element);
    if (!isWindow && overflowY === "visible" && !/paint|strict|content/.test(contain)) return null;
    const now = isWindow ? { left: 0, top: 0, right: element.clientWidth, bottom: innerHeight } : boxOf(element);
    const scrolls = isWindow ? overflowY !== "hidden" : /auto|scroll/.test(overflowY) && (mayScroll || !isGame);
    const top = now.top - element.scrollTop;
    return { now, ever: scrolls ? { ...now, top, bottom: top + element.scrollHeight + 2 * element.clientTop } : now };
  }

  // Tiles cross each other as they slide.
  for (const animation of document.getAnimations()) animation.cancel();
  const faults = new Set();
  const elements = [root, ...root.querySelectorAll(":not(svg *, select *)")].filter(isShown);
  const lines = elements.flatMap(linesOf);
  const solids = elements.filter(isSolid).map((element) => ({ element, box: boxOf(element), name: tag(element) }));
  const parts = [...lines, ...solids].filter(({ box }) => hasArea(box));

  for (const part of parts) {
    const holders = lineage(part.element).slice(part.text ? 0 : 1);
    const ground = holders.find(isSolid);
    if (part.text && ground && !opening(ground) && exceeds(part.box, boxOf(ground)))
      faults.add(`${part.name} spills out of ${tag(ground)}`);
    // Once inside something that scrolls, a part is as reachable as that thing is.
    let reach = part.box;
    for (const holder of [...holders, document.documentElement]) {
      const open = opening(holder);
      if (!open) continue;
      if (exceeds(reach, open.ever)) faults.add(`${part.name} is clipped by ${tag(holder)}`);
      if (open.ever !== open.now) reach = open.now;
      if (holder !== document.documentElement && holder !== root) part.box = shared(part.box, open.now);
    }
  }

  const apart = parts.filter(({ element }) => !element.matches(MEANT_TO_OVERLAP));
  const holds = (outer, inner) => (outer.text ? outer.text === inner.text : outer.element.contains(inner.element));
  apart.forEach((one, index) => {
    for (const other of apart.slice(index + 1))
      if (hasArea(shared(one.box, other.box)) && !holds(one, other) && !holds(other, one))
        faults.add(`${one.name} overlaps ${other.name}`);
  });

  // A tile's number is as large as its board allows, so there the board is judged.
  for (const { element, fontSize, name } of lines)
    if (fontSize < LEAST_FONT && !element.closest("[role=grid]")) faults.add(`${name} is too small`);
  for (const board of elements.filter((element) => element.matches("[role=grid]")))
    if (boxOf(board).width < LEAST_BOARD) faults.add(`${board.ariaLabel} is too small`);

  // These words are in no text node. What is typed in a field is not judged, since a field scrolls.
  const ruler = document.createElement("canvas").getContext("2d");
  for (const field of elements.filter((element) => element.matches("select, :placeholder-shown"))) {
    const { fontWeight, fontSize, fontFamily, paddingLeft, paddingRight } = style(field);
    const [words, arrow] = field.placeholder ? [field.placeholder, 0] : [field.selectedOptions[0]?.label ?? "", 16];
    ruler.font = `${fontWeight} ${fontSize} ${fontFamily}`;
    const room = field.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight) - arrow;
    if (ruler.measureText(words).width > room + SLACK) faults.add(`"${words}" is clipped by ${tag(field)}`);
  }
  return [...faults];
}
