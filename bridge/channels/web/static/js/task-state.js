// How a plan's task stands, in the same words in the graph and in the plan's sheet.

const LOOKS = {
  created: ["Waiting", "plain"],
  pending: ["Waiting", "plain"],
  in_progress: ["Working", "busy"],
  completed: ["Done", "good"],
  failed: ["Failed", "bad"],
  paused: ["Paused", "plain"],
  blocked: ["Blocked", "warn"],
};

/** `[words, tone]` */
export function taskStanding(task, plan) {
  const isDropped = plan.status === "cancelled" && !["completed", "failed"].includes(task.status);
  const [status, tone] = task.skipped ? ["Skipped", "plain"] : isDropped ? ["Cancelled", "plain"] : LOOKS[task.status];
  const atWork = tone === "busy" ? [task.worker, task.attempts && `attempt ${task.attempts + 1}`] : [];
  return [[task.id, status, ...atWork].filter(Boolean).join(" · "), tone];
}

export const taskReason = (task) => [task.account, task.status === "blocked" ? task.question : task.error].filter(Boolean).join("\n\n");
