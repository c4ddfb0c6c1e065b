import { get, post } from "./api.js";
import { button, confirmed, setBadge } from "./controls.js";
import { el, setText } from "./dom.js";
import { openReview } from "./review.js";
import { openSheet } from "./sheet.js";
import { taskGraph } from "./task-graph.js";
import { taskReason, taskStanding } from "./task-state.js";
import { capitalised, clockTime } from "./text.js";

const TONES = { running: "busy", paused: "warn", completed: "good", cancelled: "plain" };

export async function cancelPlan(plan) {
  if (await confirmed(`Cancel the ${plan.project} plan?`, "Yes, cancel it")) await post(`/plans/${plan.id}/cancel`);
}

export function pauseWords({ why, resumes_at }) {
  return `${why} ${resumes_at ? `It goes on at ${clockTime(resumes_at)}.` : ""}`.trim() || "No task starts until it is resumed.";
}

export function planCard(plan) {
  const steer = (step) => post(`/plans/${plan.id}/${step}`);
  const badge = el("span.badge");
  const meter = el("span.meter", { "data-tone": "good" }, el("span"));
  const tally = el("span");
  const pause = button("Pause", "quiet", () => steer("pause"));
  const resume = button("Resume", "quiet", () => steer("resume"));
  const cancel = button("Cancel", "quiet.kill", () => cancelPlan(plan));
  const review = button("Review", "quiet", () => openReview(`plan:${plan.id}`, `The ${plan.project} plan`, plan.file));
  const tools = el("div.tools", {}, button("Tasks", "quiet", () => openTasks(plan)), review, pause, resume, cancel);
  const graph = taskGraph((task) => openTasks(plan, task));
  const why = el("p.activity", { "data-tone": "warn" });
  const names = el("div.who", {}, el("h3", {}, plan.project), el("p.muted", {}, `${plan.file} → ${plan.branch}`));
  const node = el(
    "article.card",
    { "aria-label": `The ${plan.project} plan` },
    el("header", {}, names, badge),
    el("div.reading", {}, meter, tally),
    why,
    graph.node,
    tools,
  );

  function update(now) {
    const { status, tasks } = now;
    const own = tasks.filter((task) => !task.fixes);
    const skipped = own.filter((task) => task.skipped).length;
    const done = own.filter((task) => task.status === "completed").length - skipped;
    setBadge(badge, capitalised(status), TONES[status]);
    setText(tally, `${done} of ${own.length} done${skipped ? `, ${skipped} skipped` : ""}`);
    setText(why, status === "paused" ? pauseWords(now) : "");
    meter.style.setProperty("--share", `${(100 * done) / own.length}%`);
    pause.hidden = status !== "running";
    resume.hidden = status !== "paused";
    cancel.hidden = pause.hidden && resume.hidden;
    graph.update({ status, tasks });
  }
  return { node, update };
}

/** Every title and reason in full. */
function openTasks(plan, picked) {
  function row(task, now) {
    const [status, tone] = taskStanding(task, now);
    const reason = taskReason(task);
    const parts = [el("strong.prose", {}, task.title), el("span.task-state", {}, status), reason && el("pre", {}, reason)];
    const node = el("div.task-row", { "data-tone": tone }, ...parts);
    if (task.key === picked?.key) {
      picked = null;
      requestAnimationFrame(() => node.scrollIntoView());
    }
    return node;
  }
  const draw = (now) => now.tasks.map((task) => row(task, now));
  const tasks = { label: "Tasks", load: () => get(`/plans/${plan.id}`), draw, everyMs: 2000 };
  openSheet(`The ${plan.project} plan`, `${plan.file} → ${plan.branch}`, [tasks]);
}
