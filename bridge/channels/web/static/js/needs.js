// Everything that waits for the person, each answerable where it is shown.
import { openAgent, SCREEN_TAB } from "./agent-sheet.js";
import { post } from "./api.js";
import { actions, button } from "./controls.js";
import { byId, el, keyedList, onChange, setText } from "./dom.js";
import { draftBox } from "./draft.js";
import { needCard, requestCard } from "./request-card.js";
import { openTeammate, PATCH_TAB } from "./teammates.js";
import { capitalised } from "./text.js";

export function needsSection() {
  const list = byId("needs-list");
  const show = keyedList(list, (need) => need.key, (need) => ({ node: need.draw() }));
  const react = onChange((keys) => {
    byId("needs").hidden = !keys.length;
    setText(byId("needs-count"), String(keys.length));
    setText(byId("announcer"), [...list.children].map((card) => card.ariaLabel).join(". "));
    document.title = keys.length ? `(${keys.length}) crewcall` : "crewcall";
  });
  return (overview) => {
    const needs = needsIn(overview);
    show(needs);
    react(needs.map((need) => need.key));
  };
}

function needsIn({ requests, agents, plans, teammates }) {
  const need = (key, draw) => ({ key: key.join(":"), draw });
  const waitingOn = (reason) => agents.filter((agent) => agent.reason === reason && !agent.ending);
  const open = plans.filter((plan) => ["running", "paused"].includes(plan.status));
  const isStuck = (task) => task.status === "blocked" || (task.status === "failed" && !task.fixes);
  return [
    ...requests.map((one) => need(["request", one.id, one.question?.number], () => requestCard(one))),
    ...waitingOn("trust").map((agent) => need(["trust", agent.id], () => trustCard(agent))),
    ...waitingOn("dialog").map((agent) => need(["dialog", agent.id], () => dialogCard(agent))),
    ...open.flatMap((plan) =>
      plan.tasks.filter(isStuck).map((task) => need([plan.id, task.key, task.status, task.question], () => taskCard(plan, task))),
    ),
    ...teammates.filter((one) => one.patch === "offered").map((one) => need(["patch", one.id], () => patchCard(one))),
  ];
}

function trustCard({ id, name, project, folder }) {
  const answer = (trusted) => () => post(`/agents/${id}/trust`, { trusted });
  return needCard(
    name,
    `${name} asks: do you trust this folder?`,
    project,
    el("pre", {}, folder),
    el("p.muted", {}, "Files in a trusted folder can run code without asking."),
    actions(button("Yes, trust it", "primary", answer(true)), button("No, don't start", "", answer(false))),
  );
}

function dialogCard(agent) {
  const show = button("Show the screen", "primary", () => openAgent(agent, SCREEN_TAB));
  return needCard(agent.name, `${agent.name} is showing a dialog`, agent.project, actions(show));
}

function taskCard(plan, task) {
  const isBlocked = task.status === "blocked";
  const decide = (choice, text, key) => post(`/plans/${plan.id}/decisions`, { task: task.key, choice, text }, key);
  const withWords = (text, key) => decide(isBlocked ? "answer" : "retry", text, key);
  return needCard(
    "Plan",
    `“${task.title}” ${isBlocked ? "is blocked" : "has failed"}`,
    `${plan.project} · ${plan.file}`,
    el("p.prose.scrolls", { tabindex: 0 }, isBlocked ? task.question : task.error),
    actions(!isBlocked && button("Retry", "primary", () => decide("retry")), button("Skip it", "", () => decide("skip"))),
    draftBox(`task:${plan.id}:${task.key}`, isBlocked ? "Answer" : "Retry with advice", withWords),
  );
}

function patchCard(teammate) {
  const decide = (apply) => () => post(`/teammates/${teammate.id}/patch`, { apply });
  return needCard(
    capitalised(teammate.role),
    `The ${teammate.role} offers a patch`,
    teammate.project,
    el("p.prose.last-reply", {}, teammate.task),
    actions(
      button("Review", "primary", () => openTeammate(teammate, PATCH_TAB)),
      button("Apply", "", decide(true)),
      button("Discard", "", decide(false)),
    ),
  );
}
