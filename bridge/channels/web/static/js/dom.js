// Building and updating the page. Text only ever becomes text nodes.

export const byId = (id) => document.getElementById(id);

/** `el("p.muted", { title }, "words")`. Names that start with "on" are listeners. */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

export function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** Leaves unchanged text alone, so that a selection survives and a screen reader does not repeat it. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Wraps `draw` so that it runs only when its argument differs from the last. */
export function onChange(draw) {
  let last;
  return (value) => {
    const next = JSON.stringify(value);
    if (next === last) return;
    last = next;
    draw(value);
  };
}

/**
 * Keeps one view in `container` for each item. `make(item)` gives `{ node, update?, linger? }`.
 * Views are updated in place, which is why typing and focus survive. One whose `linger()` is true outlives its item.
 */
export function keyedList(container, keyOf, make) {
  const views = new Map();
  return (items) => {
    const keys = new Set(items.map(keyOf));
    for (const [key, view] of views) {
      if (keys.has(key) || view.linger?.()) continue;
      view.node.remove();
      views.delete(key);
    }
    let before = null;
    for (const item of items) {
      const key = keyOf(item);
      if (!views.has(key)) {
        views.set(key, make(item));
        if (before) before.after(views.get(key).node);
        else container.prepend(views.get(key).node);
      }
      views.get(key).update?.(item);
      before = views.get(key).node;
    }
  };
}

/** Runs `change`, and stays at the foot of `box` unless the reader has scrolled up. */
export function followingEnd(box, change) {
  const wasAtEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 40;
  change();
  if (wasAtEnd) box.scrollTop = box.scrollHeight;
}

/** Runs `change`. If that takes away what had the focus, the focus goes to what stood around it, never to a neighbour. */
export function keepingFocus(change) {
  const focused = document.activeElement;
  const around = [];
  for (let node = focused; (node = node?.parentElement?.closest("article, section, main, aside, .standing")); ) around.push(node);
  change();
  const isDropped = [focused, document.body].includes(document.activeElement) && !focused?.checkVisibility();
  const heir = isDropped && around.find((node) => node.checkVisibility());
  if (!heir) return;
  heir.tabIndex = -1;
  heir.focus({ preventScroll: true });
}
