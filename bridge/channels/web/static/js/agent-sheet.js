// An opened agent: its conversation, its screen and its work.
import { agentNeeds, requestNeeds } from "./agent-needs.js";
import { doing, facts, standing } from "./agent-state.js";
import { get, post } from "./api.js";
import { button } from "./controls.js";
import { el } from "./dom.js";
import { sheetStatus } from "./need-card.js";
import { promptBox } from "./prompt-box.js";
import { reviewTab } from "./review.js";
import { openSheet, selectTab } from "./sheet.js";
import { clockTime, prose } from "./text.js";

export const SCREEN_TAB = 1;
export const REVIEW_TAB = 2;
const KEYS = { Escape: "Esc", Up: "↑", Down: "↓", Left: "←", Right: "→", Enter: "Enter" };

export function openAgent(agent, first = 0) {
  const path = `/agents/${agent.id}`;
  const conversation = {
    label: "Conversation",
    load: () => get(`${path}/turns?last=200`),
    draw: (turns) => (turns.length ? turns.map((turn) => turnView(turn, agent)) : [note("Nothing has been said yet.")]),
    everyMs: 1500,
    startsAtEnd: true,
  };
  const review = reviewTab(`agent:${agent.id}`, { canLand: !agent.for_plan });
  const foot = promptBox(agent, `Reply to ${agent.name}`);
  openSheet(agent.name, agent.folder, [conversation, screenTab(path), review], { first, status: statusOf(agent), foot });
}

function statusOf({ id }) {
  return sheetStatus(({ agents, ended, requests }) => {
    const agent = [...agents, ...ended].find((one) => one.id === id);
    if (!agent) return { badge: ["Ended", "plain"], words: "", needs: [] };
    const asked = requestNeeds(requests.filter((request) => request.agent_id === id), agents);
    return {
      badge: standing(agent),
      words: [doing(agent), agent.task, ...facts(agent)].filter(Boolean).join(" · "),
      needs: [...asked, ...agentNeeds(agent, () => selectTab(SCREEN_TAB))],
    };
  });
}

const note = (words) => el("p.muted.note", {}, words);

function turnView(turn, agent) {
  const isOwn = turn.role === "user";
  const time = clockTime(turn.timestamp);
  return el(
    isOwn ? "div.turn.own" : "div.turn",
    {},
    el("p.muted", {}, `${isOwn ? "You" : agent.name} · ${time}`),
    el("div.prose", {}, ...(isOwn ? [turn.text] : prose(turn.text))),
  );
}

function screenTab(path) {
  const terminal = el("pre.terminal", { tabindex: 0, "aria-label": "Terminal" });
  let fingerprint;
  const keys = Object.entries(KEYS).map(([key, label]) => button(label, "", () => press(key), { "aria-label": `Press ${key}` }));
  const parts = [terminal, el("div.actions.keys", {}, el("div.actions", { "data-repeats": "" }, ...keys.slice(1, -1)), keys[0], keys.at(-1))];

  async function press(key) {
    const seen = fingerprint;
    // The service would skip it too, but only after it has answered.
    if (key === "Enter" && (await get(`${path}/screen`)).fingerprint !== seen) {
      throw new Error("The screen had changed, so Enter was not pressed. Look, and press it again.");
    }
    await post(`${path}/keys`, { key, fingerprint: seen });
  }

  function draw(screen) {
    fingerprint = screen.fingerprint;
    const isBlank = (row) => row?.every((span) => !span.text.trim());
    const rows = screen.rows.filter((row, number) => !(isBlank(row) && isBlank(screen.rows[number + 1])));
    terminal.replaceChildren(...rows.flatMap((row) => [...row.map(spanView), "\n"]));
    return parts;
  }
  return { label: "Screen", load: () => get(`${path}/screen`), draw, everyMs: 1000, startsAtEnd: true };
}

function spanView({ text, colour, background, bold }) {
  const node = el(bold ? "b" : "span", {}, text);
  Object.assign(node.style, { color: colour, backgroundColor: background });
  return node;
}
