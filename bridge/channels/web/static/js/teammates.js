import { avatar } from "./agent-card.js";
import { call, get } from "./api.js";
import { button, confirmed, setBadge } from "./controls.js";
import { el, followingEnd, onChange, setText } from "./dom.js";
import { openSheet } from "./sheet.js";
import { capitalised, patchView, prose, showAge } from "./text.js";

export const PATCH_TAB = 2;
const TONES = { queued: "plain", running: "busy", paused: "warn", completed: "good", failed: "bad", cancelled: "plain" };

export function teammateCard(teammate) {
  const role = capitalised(teammate.role);
  const badge = el("span.badge");
  const age = el("time");
  const reasoning = el("div.reasoning", { tabindex: 0, role: "group", "aria-label": "Reasoning" });
  const outcome = el("div.prose.last-reply");
  const cancel = button("Cancel", "quiet.kill", async () => {
    if (await confirmed(`Cancel the ${teammate.role}?`, "Yes, cancel it")) await call("DELETE", `/teammates/${teammate.id}`);
  });
  const names = el("div.who", {}, el("h3", {}, role), el("p.muted", {}, `${teammate.project} · GLM · `, age));
  const node = el(
    "article.card",
    { "aria-label": `${role} in ${teammate.project}` },
    el("header", {}, avatar(role), names, badge),
    el("p.task-line", {}, teammate.task),
    reasoning,
    outcome,
    el("div.tools", {}, button("Open", "quiet", () => openTeammate(teammate)), cancel),
  );
  const showOutcome = onChange((text) => outcome.replaceChildren(...prose(text)));

  function update(now) {
    teammate = now;
    const isLive = ["queued", "running", "paused"].includes(now.status);
    setBadge(badge, capitalised(now.status), TONES[now.status]);
    showAge(age, now.since);
    reasoning.hidden = !isLive || !now.reasoning;
    followingEnd(reasoning, () => setText(reasoning, now.reasoning));
    outcome.hidden = !(now.error || now.answer);
    showOutcome(now.error || now.answer);
    cancel.hidden = !isLive;
  }
  return { node, update };
}

export function openTeammate(teammate, first = teammate.answer ? 0 : 1) {
  const path = `/teammates/${teammate.id}`;
  const words = (label, field, more) => ({
    label,
    load: async () => (await get(path))[field],
    draw: (text) => [text ? el("div.prose", {}, ...prose(text)) : el("p.muted.note", {}, "Nothing so far.")],
    everyMs: 1000,
    ...more,
  });
  const patch = {
    label: "Patch",
    load: () => get(`${path}/patch`),
    draw: ({ patch }) => [patch ? patchView(patch) : el("p.muted.note", {}, "It has made no patch.")],
  };
  const tabs = [words("Answer", "answer"), words("Reasoning", "reasoning", { startsAtEnd: true }), patch];
  openSheet(capitalised(teammate.role), `${teammate.project} · ${teammate.task_id}`, tabs, { first });
}
