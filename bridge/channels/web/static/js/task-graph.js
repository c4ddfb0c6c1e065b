// Tasks in stages, each after all that it depends on. CSS lays the stages out, and the lines are drawn to match.
import { el, onChange, svg } from "./dom.js";
import { taskStanding } from "./task-state.js";

const FOLLOWED = ["in_progress", "blocked", "failed", "paused", "pending"];

const earlierOf = (task) => (task.fixes ? [task.fixes] : task.depends_on);

export function taskGraph(onPick) {
  const lines = svg("svg", { "aria-hidden": "true" });
  const stages = el("div.stages");
  const node = el("div.graph", { tabindex: 0, role: "group", "aria-label": "Tasks" }, stages);
  let boxes = new Map();
  let followed;

  function drawLines() {
    const isAcross = getComputedStyle(stages).flexDirection === "row";
    const paths = [...boxes.values()].flatMap(({ task, box }) =>
      earlierOf(task).map((key) => svg("path", { d: curve(boxes.get(key).box, box, isAcross) })),
    );
    lines.replaceChildren();
    for (const path of paths) lines.append(path);
  }

  const update = onChange((plan) => {
    const { tasks } = plan;
    const labels = new Map(tasks.map((task) => [task.key, task.id]));
    const lists = [];
    boxes = new Map();
    for (const task of tasks) {
      const depth = Math.max(-1, ...earlierOf(task).map((key) => boxes.get(key).depth)) + 1;
      boxes.set(task.key, { task, depth, box: taskBox(task, plan, labels, onPick) });
      (lists[depth] ??= el("ul", { "aria-label": `Stage ${depth + 1}` })).append(boxes.get(task.key).box);
    }
    stages.replaceChildren(lines, ...lists);
    drawLines();
    follow(FOLLOWED.map((status) => tasks.find((task) => task.status === status)).find(Boolean));
  });

  /** Only when another task becomes the one to watch, so that the reader can look elsewhere meanwhile. */
  function follow(task) {
    if (!task || task.key === followed) return;
    followed = task.key;
    const { box } = boxes.get(task.key);
    const left = box.offsetLeft - (node.clientWidth - box.offsetWidth) / 2;
    node.scrollTo(left, box.offsetTop - (node.clientHeight - box.offsetHeight) / 2);
  }

  new ResizeObserver(drawLines).observe(stages);
  return { node, update };
}

function taskBox(task, plan, labels, onPick) {
  const [status, tone] = taskStanding(task, plan);
  const after = earlierOf(task).map((key) => labels.get(key)).join(", ");
  return el(
    "li.task",
    { "data-tone": tone, title: task.title, onclick: () => onPick(task) },
    el("strong", {}, task.title),
    el("span.task-state", {}, status),
    after && el("span.unseen", {}, `after ${after}`),
  );
}

function curve(from, to, isAcross) {
  const point = (box, side) => [
    box.offsetLeft + box.offsetWidth * (isAcross ? side : 0.5),
    box.offsetTop + box.offsetHeight * (isAcross ? 0.5 : side),
  ];
  const [[x1, y1], [x2, y2]] = [point(from, 1), point(to, 0)];
  const [x, y] = [(x1 + x2) / 2, (y1 + y2) / 2];
  return `M${x1} ${y1}C${isAcross ? `${x} ${y1} ${x} ${y2}` : `${x1} ${y} ${x2} ${y}`} ${x2} ${y2}`;
}
