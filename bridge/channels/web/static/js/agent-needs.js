// What one agent needs from the person. Its sheet shows the same cards as "Needs you".
import { call, post } from "./api.js";
import { actions, button } from "./controls.js";
import { el } from "./dom.js";
import { need, needCard } from "./need-card.js";
import { requestCard } from "./request-card.js";

export function requestNeeds(requests, agents) {
  return requests.map((one) => {
    const away = agents.find((agent) => agent.id === one.agent_id && agent.out_of_reach);
    const note = away ? `${away.host} is out of reach, so this may be out of date.` : "";
    return need(["request", one.id, one.question?.number], () => requestCard(one), note);
  });
}

export function agentNeeds(agent, showScreen) {
  const waitsOn = agent.state === "waiting" && !agent.ending && agent.reason;
  return [
    waitsOn === "trust" && need(["trust", agent.id], () => trustCard(agent)),
    waitsOn === "dialog" && need(["dialog", agent.id], () => dialogCard(agent, showScreen)),
    ...agent.notices.map((notice) => need(["notice", notice.id, notice.detail], () => noticeCard(agent, notice))),
  ].filter(Boolean);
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

function dialogCard(agent, showScreen) {
  const show = button("Show the screen", "primary", () => showScreen(agent));
  return needCard(agent.name, `${agent.name} is showing a dialog`, agent.project, actions(show));
}

function noticeCard(agent, { id, kind, headline, detail }) {
  const path = `/agents/${agent.id}`;
  const resume = () => post(`${path}/resume`);
  const carryOn = () => post(`${path}/prompts`, { text: "Please continue." });
  const [label, cure] = {
    died: [`Resume ${agent.name}`, resume],
    not_started: ["Try again", resume],
    turn_failed: ["Try again", carryOn],
    limited: ["Try again", carryOn],
  }[kind] ?? [];
  return needCard(
    agent.name,
    headline.replace(/\.$/, ""),
    [agent.project, agent.task].filter(Boolean).join(" · "),
    detail && el("p.prose.scrolls", { tabindex: 0 }, detail),
    actions(cure && button(label, "primary", cure), button("Dismiss", "", () => call("DELETE", `/notices/${id}`))),
  );
}
