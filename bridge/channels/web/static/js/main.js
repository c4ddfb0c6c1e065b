import { agentCard } from "./agent-card.js";
import { post } from "./api.js";
import { ignoreRepeats } from "./clicks.js";
import { commandBar } from "./command-bar.js";
import { busyWhile, button, showProblem } from "./controls.js";
import { byId, keyedList, setText } from "./dom.js";
import { hasDraft } from "./draft.js";
import { header } from "./header.js";
import { showLinks } from "./links.js";
import { follow } from "./live.js";
import { needsSection } from "./needs.js";
import { planCard } from "./plan-card.js";
import { repliesPanel } from "./replies.js";
import { teammateCard } from "./teammates.js";
import { showAge, useTimeZone } from "./text.js";
import { unsentSection } from "./unsent.js";
import { voice } from "./voice.js";

const AGES_EVERY_MS = 20_000;
const CROWD = 6;

/** The section is shown before its cards are drawn, since some of them measure themselves. */
function section(id, listId, make) {
  const show = keyedList(byId(listId), (item) => item.id, make);
  return (items) => {
    if (items.length) byId(id).hidden = false;
    show(items);
    byId(id).hidden = !byId(listId).children.length;
  };
}

function resumeButton({ id, name, project }) {
  return { node: button(`Resume ${name}`, "", () => post(`/agents/${id}/resume`), { title: project }) };
}

function summary(agents) {
  const words = { waiting: "waiting for you", working: "working", starting: "starting", idle: "idle", away: "out of reach" };
  return Object.entries(words)
    .map(([state, said]) => [agents.filter((agent) => (agent.out_of_reach ? "away" : agent.state) === state).length, said])
    .filter(([number]) => number)
    .map((part) => part.join(" "))
    .join(" · ");
}

const showHeader = header();
const showNeeds = needsSection();
const showAgents = section("agents", "agent-list", agentCard);
const showEnded = section("ended", "ended-list", resumeButton);
const showPlans = section("plans", "plan-list", planCard);
const showTeammates = section("teammates", "teammate-list", teammateCard);
const showUnsent = unsentSection();
const speaker = voice();
const replies = repliesPanel(speaker.speak);

function onOverview(overview) {
  const { agents, ended, plans, teammates } = overview;
  useTimeZone(overview.timezone);
  showHeader(overview);
  showNeeds(overview);
  showAgents([...agents, ...ended.filter((agent) => agent.notices.length || hasDraft(`agent:${agent.id}`))]);
  showEnded(ended.filter((agent) => agent.notices.every(({ kind }) => kind === "undelivered")));
  showPlans(plans);
  showTeammates(teammates);
  showUnsent();
  byId("agent-list").classList.toggle("crowded", agents.length > CROWD);
  byId("empty").hidden = !byId("agents").hidden || plans.length + teammates.length > 0;
  setText(byId("empty-title"), ended.length ? "No agent is running" : "No agents yet");
  byId("first-step").hidden = overview.projects.length > 0;
  // Last, since it looks at what it would cover.
  replies.update(overview);
  setText(byId("agents-summary"), summary(agents));
  setText(byId("version"), `crewcall ${overview.lifecycle.version}`);
}

async function signOut() {
  const response = await fetch("/sign-out", { method: "POST" }).catch(() => null);
  if (!response?.ok && response?.status !== 401) throw new Error("The service did not answer, so you are still signed in.");
  location.replace("/sign-in");
}

function onConnection(isUp) {
  byId("offline").hidden = isUp;
  if (isUp) showProblem("");
}

ignoreRepeats();
showLinks();
commandBar(replies.makeRoom, speaker.hearOut);
follow({ onOverview, onConnection });
setInterval(() => document.querySelectorAll("time[datetime]").forEach((node) => showAge(node)), AGES_EVERY_MS);
byId("problem").addEventListener("click", () => showProblem(""));
byId("sign-out").addEventListener("click", (event) => busyWhile(event.target, signOut));
