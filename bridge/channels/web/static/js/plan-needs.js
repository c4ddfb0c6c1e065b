// What a plan needs from the person: a pause that it made itself, and tasks that are blocked or have failed.
import { post } from "./api.js";
import { actions, button, confirmed, showProblem } from "./controls.js";
import { el } from "./dom.js";
import { draftBox, spendDraft } from "./draft.js";
import { need, needCard } from "./need-card.js";
import { cancelPlan, pauseWords } from "./plan-card.js";
import { taskReason } from "./task-state.js";

export function planNeeds(plan) {
  if (!["running", "paused"].includes(plan.status)) return [];
  const isStuck = (task) => task.status === "blocked" || (task.status === "failed" && !task.fixes);
  const note = plan.status === "paused" ? "The plan is paused, so this goes on only once it is resumed." : "";
  const tasks = plan.tasks
    .filter(isStuck)
    .map((task) => need(["task", plan.id, task.key, task.status, taskReason(task)], () => taskCard(plan, task), note));
  return plan.paused_itself ? [need(["pause", plan.id, pauseWords(plan)], () => pauseCard(plan)), ...tasks] : tasks;
}

function pauseCard(plan) {
  const resume = button("Resume", "primary", () => post(`/plans/${plan.id}/resume`));
  return needCard(
    "Plan",
    `The ${plan.project} plan is paused`,
    plan.file,
    el("p.prose.scrolls", { tabindex: 0 }, pauseWords(plan)),
    actions(resume, button("Cancel the plan…", "quiet.kill", () => cancelPlan(plan))),
  );
}

function taskCard(plan, task) {
  const isBlocked = task.status === "blocked";
  // An answer is for one question, and must not wait in the box for the next.
  const draft = `task:${plan.id}:${task.key}:${isBlocked ? task.question.slice(0, 300) : ""}`;
  const label = isBlocked ? "Answer" : "Retry with advice";
  const withWords = (text, key) => decide(isBlocked ? "answer" : "retry", text, key);

  async function decide(choice, text, key) {
    const { status } = await post(`/plans/${plan.id}/decisions`, { task: task.key, choice, text }, key);
    if (status === "paused") showProblem("Noted, but the plan is paused. Press Resume to let it go on.");
  }

  async function skip() {
    if (await confirmed(`Skip “${task.title}”? The tasks after it will run without its work.`, "Yes, skip it")) await decide("skip");
  }

  return needCard(
    "Plan",
    `“${task.title}” ${isBlocked ? "is blocked" : "has failed"}`,
    `${plan.project} · ${plan.file}`,
    el("p.prose.scrolls.from-end", { tabindex: 0 }, taskReason(task)),
    draftBox(draft, label, withWords, `${label}: ${task.title}`),
    actions(!isBlocked && button("Retry", "primary", () => spendDraft(draft, withWords)), button("Skip it…", "quiet.kill", skip)),
  );
}
