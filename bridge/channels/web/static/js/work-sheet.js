// Work that is not merged, past work, and the queue.
import { call, getList, post } from "./api.js";
import { steadily } from "./clicks.js";
import { actions, button, confirmed, setBadge } from "./controls.js";
import { byId, el, keyedList, setText } from "./dom.js";
import { openReview } from "./review.js";
import { openSheet } from "./sheet.js";
import { count, onHost, showAge } from "./text.js";

export const QUEUE_TAB = 2;
const OUTCOMES = { landed: ["Merged", "good"], discarded: ["Discarded", "plain"] };

const mayBeWaiting = (work) => work.commits + work.uncommitted > 0 || (work.is_out_of_reach && !work.outcome);

function standing(work) {
  if (!mayBeWaiting(work)) return OUTCOMES[work.outcome] ?? ["Nothing waiting", "plain"];
  return [work.is_out_of_reach ? `${work.host} is out of reach` : "Not merged", "warn"];
}

async function unmerged() {
  const { items, missing } = await getList("/work");
  return { items: items.filter(mayBeWaiting), missing };
}

export function openWork(first = 0) {
  const tabs = [
    listTab("Not merged", "Nothing is waiting to be merged or committed.", unmerged, workRow, 5000),
    listTab("History", "No agent or plan has worked yet.", () => getList("/work"), workRow, 5000),
    queueTab(),
  ];
  openSheet("Work", "In every project", tabs, { first });
}

/** `load` gives what `getList` does. Its items have a `key` or an `id`, and `make(item)` is as for `keyedList`. */
export function listTab(label, nothing, load, make, everyMs) {
  const [list, note] = [el("div.rows"), el("p.muted.note")];
  const show = keyedList(list, (item) => item.key ?? item.id, make);
  function draw({ items, missing }) {
    show(items);
    setText(note, missing ? `Out of reach: ${missing}. This list may lack what is there.` : nothing);
    note.hidden = items.length > 0 && !missing;
    return [list, note];
  }
  return { label, load, draw, everyMs };
}

function workRow({ key, agent, agent_id, project, host }) {
  const name = agent ?? `The ${project} plan`;
  const [badge, title, facts, age] = [el("span.badge"), el("p.prose"), el("span"), el("time")];
  const review = button("Review", "", () => openReview(key, agent ? `${agent}'s work` : name, onHost(project, host)));
  const resume = button("Bring back", "quiet", () => post(`/agents/${agent_id}/resume`).then(() => byId("sheet").close()));
  const words = el("div.who", {}, el("div.row-title", {}, el("h3", {}, name), badge), title, el("p.muted", {}, facts, age));
  const node = el("article.row", { "aria-label": name }, words, actions(resume, review));

  function update(work) {
    const waiting = [work.commits && count(work.commits, "commit"), work.uncommitted && count(work.uncommitted, "uncommitted file")];
    setBadge(badge, ...standing(work));
    setText(title, work.title);
    setText(facts, `${[onHost(project, host), ...waiting].filter(Boolean).join(" · ")} · ${agent && !work.is_live ? "ended " : ""}`);
    showAge(age, work.since);
    resume.hidden = !agent || work.is_live;
  }
  return { node, update };
}

function queueTab() {
  const receipt = el("p.muted", { role: "status" });
  const tab = listTab("Queue", "Nothing is waiting.", () => getList("/queue"), queueRow, 1000);

  function queueRow(item) {
    const line = el("p.prose");
    const whole = el("details", {}, el("summary.muted", {}, "In full"), el("pre", {}, item.text));
    const node = el("article.row.queued", { "aria-label": item.line }, el("div.who", {}, line, whole), actions(button("Cancel", "", cancel)));
    whole.hidden = item.line.includes(item.text.replace(/\.$/, ""));

    async function cancel() {
      if (!(await confirmed(`Cancel this? ${line.textContent}`, "Yes, cancel it"))) return;
      const { message } = await call("DELETE", `/queue/${item.key}`);
      steadily(() => setText(receipt, message));
    }
    return { node, update: (now) => setText(line, now.line) };
  }
  return { ...tab, draw: (list) => [...tab.draw(list), receipt] };
}
