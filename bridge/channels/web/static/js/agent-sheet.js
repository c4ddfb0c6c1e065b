// An opened agent: its conversation, its screen and its diff.
import { get, post } from "./api.js";
import { button } from "./controls.js";
import { el } from "./dom.js";
import { draftBox } from "./draft.js";
import { openSheet } from "./sheet.js";
import { clockTime, patchView, prose } from "./text.js";

export const SCREEN_TAB = 1;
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
  const diff = { label: "Diff", load: () => get(`${path}/diff`), draw: diffView };
  const foot = draftBox(`sheet:${agent.id}`, `Reply to ${agent.name}`, (text, key) => post(`${path}/prompts`, { text }, key));
  openSheet(agent.name, agent.folder, [conversation, screenTab(path), diff], { first, foot });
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
  const keys = Object.entries(KEYS).map(([key, label]) =>
    button(label, "", () => post(`${path}/keys`, { key, fingerprint }), { "aria-label": `Press ${key}` }),
  );
  const parts = [terminal, el("div.actions", {}, ...keys)];
  function draw(screen) {
    fingerprint = screen.fingerprint;
    terminal.textContent = screen.text.replace(/\n{4,}/g, "\n\n\n");
    return parts;
  }
  return { label: "Screen", load: () => get(`${path}/screen`), draw, everyMs: 1000 };
}

function diffView({ files, patch }) {
  if (!files.length) return [note("No uncommitted changes.")];
  const rows = files.map(({ path, added, removed }) =>
    el("li", {}, el("span", {}, path), el("ins", {}, `+${added}`), el("del", {}, `−${removed}`)),
  );
  return [el("ul.files", {}, ...rows), patch === null ? note("The patch is too large to show.") : patchView(patch)];
}
