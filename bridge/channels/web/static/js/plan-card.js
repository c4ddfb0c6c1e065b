import { post } from "./api.js";
import { button, confirmed, setBadge } from "./controls.js";
import { el, setText } from "./dom.js";
import { taskGraph } from "./task-graph.js";
import { capitalised } from "./text.js";

const TONES = { running: "busy", paused: "warn", completed: "good", cancelled: "plain" };

export function planCard(plan) {
  const steer = (step) => post(`/plans/${plan.id}/${step}`);
  const badge = el("span.badge");
  const meter = el("span.meter", { "data-tone": "good" }, el("span"));
  const tally = el("span");
  const pause = button("Pause", "quiet", () => steer("pause"));
  const resume = button("Resume", "quiet", () => steer("resume"));
  const cancel = button("Cancel", "quiet.kill", async () => {
    if (await confirmed(`Cancel the ${plan.project} plan?`, "Yes, cancel it")) await steer("cancel");
  });
  const tools = el("div.tools", {}, pause, resume, cancel);
  const graph = taskGraph();
  const names = el("div.who", {}, el("h3", {}, plan.project), el("p.muted", {}, `${plan.file} → ${plan.branch}`));
  const node = el(
    "article.card",
    { "aria-label": `The ${plan.project} plan` },
    el("header", {}, names, badge),
    el("div.reading", {}, meter, tally),
    graph.node,
    tools,
  );

  function update({ status, tasks }) {
    const own = tasks.filter((task) => !task.fixes);
    const done = own.filter((task) => task.status === "completed").length;
    setBadge(badge, capitalised(status), TONES[status]);
    setText(tally, `${done} of ${own.length} done`);
    meter.style.setProperty("--share", `${(100 * done) / own.length}%`);
    pause.hidden = status !== "running";
    resume.hidden = status !== "paused";
    tools.hidden = pause.hidden && resume.hidden;
    graph.update(tasks);
  }
  return { node, update };
}
