import { call, get, post } from "./api.js";
import { openAgent } from "./agent-sheet.js";
import { button, confirmed, setBadge } from "./controls.js";
import { el, onChange, setText } from "./dom.js";
import { draftBox } from "./draft.js";
import { prose, showAge } from "./text.js";

const STATES = {
  starting: ["Starting", "busy"],
  idle: ["Idle", "good"],
  working: ["Working", "busy"],
  waiting: ["Needs you", "warn"],
  ended: ["Ended", "plain"],
};
const NO_READING = { statusline_not_found: "No reading until its next reply", no_tmux_pane: "It has no terminal" };

export function avatar(name) {
  const node = el("span.avatar", { "aria-hidden": "true" }, name[0]);
  node.style.setProperty("--hue", (name.charCodeAt(0) * 137.5) % 360);
  return node;
}

export function agentCard(agent) {
  const { name } = agent;
  const path = `/agents/${agent.id}`;
  const badge = el("span.badge");
  const age = el("time");
  const activity = el("p.activity");
  const reply = el("div.prose.last-reply");
  const reading = el("div.reading", { role: "status" });
  const prompt = draftBox(`agent:${agent.id}`, `Message ${name}`, (text, key) => post(`${path}/prompts`, { text }, key));
  const act = (label, look, work, spoken = `${label} ${name}`) => button(label, look, work, { "aria-label": spoken });
  const interrupt = act("Interrupt", "quiet", () => post(`${path}/interrupt`));
  const node = el(
    "article.card.agent",
    { "aria-label": name },
    el("header", {}, avatar(name), el("div.who", {}, el("h3", {}, name), whereLine(agent, age)), badge),
    activity,
    reply,
    reading,
    prompt,
    el(
      "div.tools",
      {},
      act("Open", "quiet", () => openAgent(agent)),
      act("Context", "quiet", checkContext, `Check context of ${name}`),
      interrupt,
      act("Kill", "quiet.kill", kill),
    ),
  );
  const showReply = onChange((text) => {
    reply.replaceChildren(...(text ? prose(text.replace(/\n{2,}/g, "\n")) : [el("span.muted", {}, "No reply yet.")]));
  });
  const dropReading = onChange(() => reading.replaceChildren());

  async function checkContext() {
    const context = await get(`${path}/context`);
    if (!context.available) return reading.replaceChildren(NO_READING[context.reason]);
    const meter = el("span.meter", {}, el("span"));
    meter.style.setProperty("--share", `${context.percent_used}%`);
    meter.dataset.tone = context.percent_used >= 80 ? "warn" : "busy";
    return reading.replaceChildren(meter, `${context.percent_used}% used · ${context.remaining_tokens} remaining`);
  }

  async function kill() {
    if (!agent.mid_task || (await confirmed(`${name} is in mid-task. Kill it?`, `Yes, kill ${name}`))) {
      await call("DELETE", path);
    }
  }

  function update(now) {
    agent = now;
    node.dataset.state = agent.state;
    setBadge(badge, ...(agent.ending ? ["Ending", "plain"] : STATES[agent.state]));
    showAge(age, agent.since);
    const tool = agent.state === "working" && agent.doing && `Now ${agent.doing}`;
    setText(activity, [agent.task, tool, agent.queued && `${agent.queued} queued`].filter(Boolean).join(" · "));
    showReply(agent.last_reply);
    dropReading(agent.last_reply);
    interrupt.hidden = !agent.mid_task;
  }

  /** An agent that ends must not take half-typed words with it. */
  function linger() {
    update({ ...agent, state: "ended", ending: false, mid_task: false, queued: 0 });
    return prompt.querySelector("textarea").value !== "";
  }

  return { node, update, linger };
}

function whereLine(agent, age) {
  return el("p.muted", { title: agent.folder }, `${agent.project} · ${agent.glm ? "GLM" : agent.kind_title} · `, age);
}
