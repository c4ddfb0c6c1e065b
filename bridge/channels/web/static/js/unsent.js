// Words whose card went before they were sent, as when a request is answered elsewhere.
import { actions, button } from "./controls.js";
import { byId, el, keyedList, setText } from "./dom.js";
import { draftsWithoutBox, setDraft } from "./draft.js";
import { redraw } from "./live.js";

const OF_A_CARD = /^(agent|request|question|task|unsent):/;

export function unsentSection() {
  const show = keyedList(byId("unsent-list"), ({ name }) => name, unsentCard);
  addEventListener("storage", ({ key }) => key?.startsWith("draft:") && redraw());
  return () => {
    const drafts = draftsWithoutBox().filter(({ name }) => OF_A_CARD.test(name));
    show(drafts);
    byId("unsent").hidden = !drafts.length;
  };
}

function unsentCard({ name, label }) {
  const words = el("p.prose.scrolls", { tabindex: 0 });
  const copy = navigator.clipboard && button("Copy", "", () => navigator.clipboard.writeText(words.textContent));
  const discard = button("Discard", "quiet.kill", () => {
    setDraft(name, "");
    redraw();
  });
  const node = el("article.card", { "aria-label": `Not sent: ${label}` }, el("p.muted", {}, label), words, actions(copy, discard));
  return { node, update: ({ text }) => setText(words, text) };
}
