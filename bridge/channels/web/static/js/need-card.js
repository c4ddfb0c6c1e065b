// The frame of every card that waits for the person, and lists of them.
import { avatar, setBadge } from "./controls.js";
import { el, keyedList, setText } from "./dom.js";

/** Its card is drawn anew when `key` changes. `note` can change in place, while the person types. */
export const need = (key, draw, note = "") => ({ key: JSON.stringify(key), draw, note });

export function needCard(who, title, where, ...body) {
  const head = el("header", {}, avatar(who), el("div.who", {}, el("h3", {}, title), el("p.muted", {}, where)));
  return el("article.card.need", { "aria-label": title }, head, ...body);
}

export function needList(container) {
  return keyedList(container, ({ key }) => key, ({ draw }) => {
    const [node, line] = [draw(), el("p.activity")];
    node.firstChild.after(line);
    // What went wrong is at the foot of a report or of a check's output.
    requestAnimationFrame(() => node.querySelector(".from-end")?.scrollTo(0, 1e9));
    return { node, update: ({ note }) => setText(line, note) };
  });
}

/** For the foot of a sheet. `read(overview)` gives `{ badge, words, needs }`. */
export function sheetStatus(read) {
  const [badge, words, list] = [el("span.badge"), el("span.muted"), el("div.stack")];
  const show = needList(list);
  function update(overview) {
    const now = read(overview);
    setBadge(badge, ...now.badge);
    setText(words, now.words);
    show(now.needs);
  }
  return { node: el("div.standing", {}, el("p", {}, badge, " ", words), list), update };
}
