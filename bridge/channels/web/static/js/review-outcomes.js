// What is being done to a work, and how the latest checks, merges and undos ended.
import { actions, button, setBadge } from "./controls.js";
import { el, keyedList, onChange, setText } from "./dom.js";
import { showAge } from "./text.js";

const STATES = { running: ["Running", "busy"], done: ["Done", "good"], failed: ["Failed", "bad"], cancelled: ["Cancelled", "plain"] };
const CANCELLABLE = ["check", "merge", "pull_request"];

export function outcomesView({ cancel, handOver }) {
  const [latest, earlier] = [el("div.outcomes", { role: "status" }), el("div.outcomes")];
  const folded = el("details.earlier", {}, el("summary.muted", {}, "Earlier"), earlier);
  const [showLatest, showEarlier] = [latest, earlier].map((list) => keyedList(list, ({ id }) => id, outcomeView));

  function outcomeView({ deed }) {
    const [badge, headline, age, body] = [el("span.badge"), el("strong"), el("time.muted"), el("div.outcome-body")];
    const node = el("article.outcome", {}, el("header", {}, badge, headline, age), body);
    const fill = onChange(({ state, detail, link, hand_over }) => {
      const href = /^https?:\/\//.test(link) && link;
      const words = detail.replace(href || "", "").trim();
      const output = words && el(state === "failed" ? "pre" : "p.prose.muted", state === "failed" ? { tabindex: 0 } : {}, words);
      const parts = [
        output,
        href && el("a", { href, target: "_blank", rel: "noreferrer" }, href),
        hand_over && actions(button(hand_over.label, "", () => handOver(hand_over.token))),
        state === "running" && CANCELLABLE.includes(deed) && actions(button("Cancel", "", () => cancel(deed))),
      ];
      body.replaceChildren(...parts.filter(Boolean));
      // A check's verdict is at its foot.
      if (output) requestAnimationFrame(() => output.scrollTo(0, output.scrollHeight));
    });
    function update(outcome) {
      setBadge(badge, ...STATES[outcome.state]);
      setText(headline, outcome.headline);
      if (outcome.at) showAge(age, outcome.at);
      fill(outcome);
    }
    return { node, update };
  }

  function update(outcomes) {
    const shown = Math.max(1, outcomes.filter(({ state }) => state === "running").length);
    showLatest(outcomes.slice(0, shown));
    showEarlier(outcomes.slice(shown));
    if (!document.hidden) dispatchEvent(new CustomEvent("superseded", { detail: outcomes.slice(shown) }));
    folded.hidden = outcomes.length <= shown;
  }
  return { nodes: [latest, folded], update };
}
