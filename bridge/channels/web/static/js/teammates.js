import { call, get } from "./api.js";
import { avatar, button, confirmed, setBadge } from "./controls.js";
import { el, followingEnd, onChange, setText } from "./dom.js";
import { sheetStatus } from "./need-card.js";
import { patchNeeds, patchStanding, roleOf } from "./patches.js";
import { openSheet } from "./sheet.js";
import { capitalised, patchView, prose, showAge } from "./text.js";

export const PATCH_TAB = 2;
const TONES = { queued: "plain", running: "busy", paused: "warn", completed: "good", failed: "bad", cancelled: "plain" };
const REPORTS = { failed: ["Reported failure", "bad"], blocked: ["Asked a question", "warn"] };

const standing = (teammate) => REPORTS[teammate.reported] ?? [capitalised(teammate.status), TONES[teammate.status]];

export function teammateCard(teammate) {
  const role = capitalised(roleOf(teammate));
  const badge = el("span.badge");
  const age = el("time");
  const reasoning = el("div.reasoning", { tabindex: 0, role: "group", "aria-label": "Reasoning" });
  const outcome = el("div.prose.last-reply");
  const patch = el("p.activity");
  const cancel = button("Cancel", "quiet.kill", async () => {
    if (await confirmed(`Cancel the ${roleOf(teammate)}? Its work will be lost.`, "Yes, cancel it")) await call("DELETE", `/teammates/${teammate.id}`);
  });
  const names = el("div.who", {}, el("h3", {}, role), el("p.muted", {}, `${teammate.project} · GLM · `, age));
  const node = el(
    "article.card",
    { "aria-label": `${role} in ${teammate.project}` },
    el("header", {}, avatar(role), names, badge),
    el("p.task-line", {}, teammate.plan_task ? `Plan: ${teammate.plan_task}` : teammate.task),
    reasoning,
    outcome,
    patch,
    el("div.tools", {}, button("Open", "quiet", () => openTeammate(teammate)), cancel),
  );
  const showOutcome = onChange((text) => outcome.replaceChildren(...prose(text)));

  function update(now) {
    teammate = now;
    const isLive = ["queued", "running", "paused"].includes(now.status);
    setBadge(badge, ...standing(now));
    setBadge(patch, ...patchStanding(now));
    showAge(age, now.since);
    reasoning.hidden = !isLive || !now.reasoning;
    followingEnd(reasoning, () => setText(reasoning, now.reasoning));
    outcome.hidden = !(now.error || now.answer);
    showOutcome(now.error || now.answer);
    cancel.hidden = !isLive;
  }
  return { node, update };
}

export function openTeammate(teammate, first = teammate.answer || teammate.error ? 0 : 1) {
  const path = `/teammates/${teammate.id}`;
  const words = (label, read, more) => ({
    label,
    load: async () => read(await get(path)),
    draw: (text) => [text ? el("div.prose", {}, ...prose(text)) : el("p.muted.note", {}, "Nothing so far.")],
    everyMs: 1000,
    ...more,
  });
  const patch = {
    label: "Patch",
    load: () => get(`${path}/patch`),
    draw: ({ patch }) => [patch ? patchView(patch) : el("p.muted.note", {}, "It has made no patch.")],
    everyMs: 3000,
  };
  const tabs = [
    words("Answer", ({ error, answer }) => [error, answer].filter(Boolean).join("\n\n")),
    words("Reasoning", ({ reasoning }) => reasoning, { startsAtEnd: true }),
    patch,
    words("Task", ({ task }) => task),
  ];
  const subtitle = `${teammate.project} · ${teammate.task_id}`;
  openSheet(capitalised(roleOf(teammate)), subtitle, tabs, { first, status: statusOf(teammate) });
}

function statusOf(teammate) {
  return sheetStatus(({ teammates }) => {
    teammate = teammates.find((one) => one.id === teammate.id) ?? teammate;
    return { badge: standing(teammate), words: patchStanding(teammate)[0], needs: patchNeeds(teammate) };
  });
}
