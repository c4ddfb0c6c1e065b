// The panel that opens over the page, with one tab for each thing to look at. The browser's Back closes it.
import { steadily } from "./clicks.js";
import { byId, el, followingEnd, onChange, setText } from "./dom.js";
import { icon } from "./icons.js";
import { watch } from "./live.js";

const RETRY_MS = 2000;

const sheet = byId("sheet");
let opening = new AbortController();
let isGoingBack = false;

/**
 * A tab is `{ label, load, draw, everyMs?, startsAtEnd? }`. It is loaded again only while it is showing.
 * `status` is `{ node, update(overview) }`, and stands with `foot` below every tab.
 */
export function openSheet(title, subtitle, tabs, { first = 0, status, foot } = {}) {
  opening.abort();
  const { signal } = (opening = new AbortController());
  const panel = el("div.panel", { role: "tabpanel", tabindex: 0 });
  const unloaded = el("p.problem", { role: "status" });
  const handles = tabs.map((tab, index) => el("button", { role: "tab", onclick: () => select(index) }, tab.label));
  let showing;

  function select(index) {
    const tab = tabs[index];
    const visit = (showing = { index });
    const isShowing = () => showing === visit && !signal.aborted;
    const redraw = (data) => {
      const parts = tab.draw(data);
      // A tab that updates its parts in place keeps their focus and scrolling.
      if (parts[0] !== panel.firstChild) panel.replaceChildren(...parts);
    };
    const draw = onChange((data) => steadily(() => (tab.startsAtEnd ? followingEnd(panel, () => redraw(data)) : redraw(data))));
    handles.forEach((handle, position) => {
      handle.ariaSelected = String(position === index);
      handle.tabIndex = position === index ? 0 : -1;
    });
    panel.ariaLabel = tab.label;
    panel.replaceChildren();
    setText(unloaded, "");

    async function load() {
      if (!isShowing()) return;
      const { data, error } = await Promise.resolve(tab.load()).then((data) => ({ data }), (error) => ({ error }));
      if (!isShowing()) return;
      setText(unloaded, error?.message ?? "");
      panel.classList.toggle("stale", Boolean(error));
      if (!error) draw(data);
      if (error || tab.everyMs) setTimeout(load, error ? RETRY_MS : tab.everyMs);
    }
    load();
  }

  function step(event) {
    const by = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[event.key];
    if (!by) return;
    select((showing.index + by) % tabs.length);
    handles[showing.index].focus();
  }

  const close = el("button.round.quiet", { "aria-label": "Close", onclick: () => sheet.close() }, icon("close"));
  const names = el("div.who", {}, el("h2", { id: "sheet-title" }, title), el("p.muted", {}, subtitle));
  const tabList = el("div.tabs", { role: "tablist", onkeydown: step }, ...handles);
  const below = [unloaded, status?.node, el("p.problem", { role: "alert" }), foot];
  steadily(() => {
    sheet.replaceChildren(el("div.sheet-body", {}, el("header", {}, names, close), tabList, panel, ...below));
    if (sheet.open) close.focus();
    else sheet.showModal();
    if (status) watch(status.update, signal);
  });
  if (!history.state?.sheet) history.pushState({ sheet: true }, "");
  select(first);
}

export const selectTab = (index) => sheet.querySelectorAll("[role=tab]")[index].click();

sheet.addEventListener("click", (event) => {
  if (event.target === sheet) sheet.close();
});

sheet.addEventListener("close", () => {
  if (sheet.open) return;
  opening.abort();
  sheet.replaceChildren();
  if (!history.state?.sheet || isGoingBack) return;
  isGoingBack = true;
  history.back();
});

addEventListener("popstate", () => {
  // Going back takes a moment, in which another sheet may have opened.
  if (isGoingBack && sheet.open) history.pushState({ sheet: true }, "");
  else if (!isGoingBack) for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  isGoingBack = false;
});

history.replaceState(null, "");
