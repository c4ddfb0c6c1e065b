// How an agent stands, in the same words on its card and in its sheet.
import { count } from "./text.js";

const STATES = {
  starting: ["Starting", "busy"],
  idle: ["Idle", "good"],
  working: ["Working", "busy"],
  waiting: ["Needs you", "warn"],
  ended: ["Ended", "plain"],
};
const ENDS = { died: ["Died", "bad"], failed: ["Did not start", "bad"] };
const STOPS = { turn_failed: ["Failed", "bad"], limited: ["At its limit", "warn"] };
const MODES = { acceptEdits: "accept edits", bypassPermissions: "bypass", dontAsk: "don't ask" };

/** `[label, tone]` */
export function standing(agent) {
  if (agent.state === "ended") return ENDS[agent.reason] ?? STATES.ended;
  if (agent.ending) return ["Ending", "plain"];
  return agent.notices.map(({ kind }) => STOPS[kind]).find(Boolean) ?? STATES[agent.state];
}

export function facts(agent) {
  const mode = agent.mode && `${MODES[agent.mode] ?? agent.mode} mode`;
  return [agent.project, agent.glm ? "GLM" : agent.kind_title, mode, agent.branch].filter(Boolean).join(" · ");
}

export function doing(agent) {
  const held = agent.held && `${agent.queued ? count(agent.queued, "message") : "Messages"} held ${agent.held}`;
  const parts = [agent.doing && `Now ${agent.doing}`, held || (agent.queued && `${agent.queued} queued`)];
  return parts.filter(Boolean).join(" · ");
}
