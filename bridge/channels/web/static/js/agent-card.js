import { call, get, post } from "./api.js";
import { openAgent, REVIEW_TAB } from "./agent-sheet.js";
import { doing, facts, standing } from "./agent-state.js";
import { steadily } from "./clicks.js";
import { avatar, button, confirmed, setBadge } from "./controls.js";
import { el, onChange, setText } from "./dom.js";
import { hasDraft } from "./draft.js";
import { redraw } from "./live.js";
import { promptBox } from "./prompt-box.js";
import { prose, showAge } from "./text.js";

// The next card must not slide under a second click on Kill.
const ENDED_STAYS_MS = 2500;
const NO_READING = { statusline_not_found: "No reading until its next reply", no_tmux_pane: "It has no terminal" };
const UNREAD = { available: false, reason: "statusline_not_found" };

export function agentCard(agent) {
  const { name } = agent;
  const path = `/agents/${agent.id}`;
  const draft = `agent:${agent.id}`;
  const badge = el("span.badge");
  const age = el("time");
  const where = el("p.muted.facts", { title: agent.folder });
  const task = el("p.task-line");
  const activity = el("p.activity");
  const reply = el("div.prose.last-reply");
  const reading = el("div.reading", { role: "status" });
  const prompt = promptBox(agent, `Message ${name}`);
  const act = (label, look, work, spoken = `${label} ${name}`) => button(label, look, work, { "aria-label": spoken });
  const interrupt = act("Interrupt", "quiet", () => post(`${path}/interrupt`));
  const review = act("Review", "quiet", () => openAgent(agent, REVIEW_TAB));
  const check = act("Context", "quiet", checkContext, `Check context of ${name}`);
  const end = act("Kill", "quiet.kill", kill);
  const node = el(
    "article.card.agent",
    { "aria-label": name },
    el("header", {}, avatar(name), el("div.who", {}, el("h3", {}, name), where, badge)),
    task,
    reply,
    activity,
    reading,
    prompt,
    el(
      "div.tools",
      {},
      act("Open", "quiet", () => openAgent(agent)),
      check,
      review,
      interrupt,
      end,
    ),
  );
  const showReply = onChange((text) => {
    reply.replaceChildren(...(text ? prose(text.replace(/\n{2,}/g, "\n")) : [el("span.muted", {}, "No reply yet.")]));
  });
  const showFacts = onChange((all) => where.replaceChildren(...all.map((fact) => `${fact} · `), age));
  const showReading = onChange((context) => reading.replaceChildren(...(context ? readingView(context) : [])));
  let checked, leavesAt;

  async function checkContext() {
    checked = await get(`${path}/context`);
    steadily(() => showReading(checked));
  }

  async function kill() {
    // The card can be a moment behind a prompt that has just been sent.
    const now = await get(path);
    const hasWork = now.mid_task || (now.queued > 0 && now.state !== "starting");
    const concern = hasWork ? "is in mid-task" : now.adopted && "is a session in your own tmux";
    if (!concern || (await confirmed(`${name} ${concern}. Kill it?`, `Yes, kill ${name}`))) {
      await call("DELETE", path);
    }
  }

  function update(now) {
    // Once asked for, the reading follows the agent.
    if (checked && JSON.stringify(now.context) !== JSON.stringify(agent.context)) checked = now.context ?? UNREAD;
    agent = now;
    const isLive = agent.state !== "ended";
    const [label, tone] = standing(agent);
    if (isLive) leavesAt = null;
    node.dataset.tone = tone;
    setBadge(badge, label, tone);
    showAge(age, agent.since);
    showFacts(facts(agent));
    setText(task, agent.task ? `${agent.for_plan ? "Plan: " : ""}${agent.task}` : "");
    setText(activity, doing(agent));
    showReply(agent.notices.find(({ kind }) => kind !== "undelivered")?.headline ?? agent.last_reply);
    showReading(isLive ? checked : null);
    prompt.hidden = !isLive && !hasDraft(draft);
    interrupt.hidden = !agent.mid_task || agent.ending;
    review.hidden = !interrupt.hidden;
    end.hidden = !isLive || agent.ending;
    check.hidden = end.hidden || agent.adopted;
  }

  function linger() {
    if (!leavesAt) {
      leavesAt = performance.now() + ENDED_STAYS_MS;
      setTimeout(redraw, ENDED_STAYS_MS + 50);
      update({ ...agent, state: "ended", mid_task: false, mode: null, doing: null, queued: 0, held: null, notices: [] });
    }
    return performance.now() < leavesAt;
  }

  return { node, update, linger };
}

function readingView(context) {
  if (!context.available) return [NO_READING[context.reason]];
  const meter = el("span.meter", { "data-tone": context.percent_used >= 80 ? "warn" : "busy" }, el("span"));
  meter.style.setProperty("--share", `${context.percent_used}%`);
  return [meter, `${context.percent_used}% used · ${context.remaining_tokens} remaining`];
}
