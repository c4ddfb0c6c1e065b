// The panel that opens over the page, with one tab for each thing to look at.
import { byId, el, followingEnd, onChange, setText } from "./dom.js";
import { icon } from "./icons.js";

/** A tab is `{ label, load, draw, everyMs?, startsAtEnd? }`. It is loaded again only while it is showing. */
export function openSheet(title, subtitle, tabs, { first = 0, foot } = {}) {
  const sheet = byId("sheet");
  const panel = el("div.panel", { role: "tabpanel", tabindex: 0 });
  const problem = el("p.problem", { role: "alert" });
  const handles = tabs.map((tab, index) => el("button", { role: "tab", onclick: () => select(index) }, tab.label));
  let showing, timer;

  function select(index) {
    const tab = tabs[index];
    const visit = (showing = { index });
    const redraw = (data) => {
      const parts = tab.draw(data);
      // A tab that updates its parts in place keeps their focus and scrolling.
      if (parts[0] !== panel.firstChild) panel.replaceChildren(...parts);
    };
    const draw = onChange((data) => (tab.startsAtEnd ? followingEnd(panel, () => redraw(data)) : redraw(data)));
    handles.forEach((handle, position) => {
      handle.ariaSelected = String(position === index);
      handle.tabIndex = position === index ? 0 : -1;
    });
    panel.ariaLabel = tab.label;
    panel.replaceChildren();
    setText(problem, "");
    clearTimeout(timer);

    async function load() {
      const outcome = await tab.load().then((data) => ({ data }), (error) => ({ error }));
      if (showing !== visit) return;
      if (outcome.error) setText(problem, outcome.error.message);
      else draw(outcome.data);
      if (tab.everyMs) timer = setTimeout(load, tab.everyMs);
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
  sheet.replaceChildren(el("div.sheet-body", {}, el("header", {}, names, close), tabList, panel, problem, foot));
  sheet.onclick = (event) => event.target === sheet && sheet.close();
  sheet.onclose = () => {
    showing = null;
    clearTimeout(timer);
  };
  sheet.showModal();
  select(first);
}
