// A click acts only on the button that it was aimed at, and only once.
import { keepingFocus } from "./dom.js";

export const SETTLE_MS = 600;

const timers = new WeakMap();

function places() {
  const buttons = [...document.querySelectorAll("button")];
  return new Map(buttons.map((node) => [node, { box: node.getBoundingClientRect(), label: node.textContent }]));
}

/** Runs `change`. A button that it brings, moves or renames then lets the pointer's clicks pass for a moment. */
export function steadily(change) {
  const before = places();
  keepingFocus(change);
  for (const [node, { box, label }] of places()) {
    const old = before.get(node);
    const hasStayed = old?.box.width && Math.abs(box.x - old.box.x) < box.width / 2 && Math.abs(box.y - old.box.y) < box.height / 2;
    if (!box.width || (hasStayed && label === old.label)) continue;
    node.classList.add("settling");
    clearTimeout(timers.get(node));
    timers.set(node, setTimeout(() => node.classList.remove("settling"), SETTLE_MS));
  }
}

/** The second half of a double click, and a held Enter, do nothing. Buttons in `[data-repeats]` may be pressed quickly. */
export function ignoreRepeats() {
  const ignoring = (isRepeat) => (event) => {
    if (!isRepeat(event) || event.target.closest("[data-repeats]")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  const isOnButton = ({ target }) => target.closest("button") || target.matches("dialog");
  addEventListener("click", ignoring((event) => event.detail > 1 && isOnButton(event)), true);
  addEventListener("keydown", ignoring((event) => event.repeat && event.key === "Enter" && isOnButton(event)), true);
}
