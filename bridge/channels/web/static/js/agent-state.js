// How an agent stands, in the same words on its card and in its sheet.
import { count, onHost } from "./text.js";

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
  if (agent.out_of_reach) return ["Out of reach", "warn"];
  if (agent.ending) return ["Ending", "plain"];
  return agent.notices.map(({ kind }) => STOPS[kind]).find(Boolean) ?? STATES[agent.state];
}

export function facts(agent) {
  const mode = agent.mode && `${MODES[agent.mode] ?? agent.mode} mode`;
  const place = onHost(agent.project, agent.host);
  return [place, agent.glm ? "GLM" : agent.kind_title, agent.adopted && "adopted", mode, agent.branch].filter(Boolean);
}

export function doing(agent) {
  const held = agent.held && `${agent.queued ? count(agent.queued, "message") : "Messages"} held ${agent.held}`;
  if (agent.out_of_reach && agent.state !== "ended") {
    const waiting = agent.ending ? "Ending it" : agent.queued && count(agent.queued, "message");
    return `${agent.host} is out of reach. Last seen ${agent.state}.${waiting ? ` ${waiting} will wait for the link.` : ""}`;
  }
  const parts = [agent.doing && `Now ${agent.doing}`, held || (agent.queued && `${agent.queued} queued`)];
  return parts.filter(Boolean).join(" · ");
}
