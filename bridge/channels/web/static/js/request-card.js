// A permission, a plan to approve, or an agent's question.
import { post } from "./api.js";
import { actions, button, confirmed } from "./controls.js";
import { el } from "./dom.js";
import { draftBox, spendDraft } from "./draft.js";
import { needCard } from "./need-card.js";
import { patchView, prose } from "./text.js";

export function requestCard(request) {
  return request.question ? questionCard(request) : permissionCard(request);
}

function permissionCard(request) {
  const path = `/requests/${request.id}`;
  const draft = `request:${request.id}:${request.asked_at}`;
  const isPlan = request.kind === "plan";
  const [allow, always, deny] = isPlan ? ["Approve", "Approve and accept edits", "Reject"] : ["Allow", "Always allow…", "Deny"];
  const refuse = (reason, key) => post(`${path}/deny`, { reason: reason.trim() ? reason : null }, key);

  async function allowAlways() {
    const isSure = isPlan || (await confirmed(`${request.warning} Always allow means: ${request.always}.`.trim(), "Yes, always allow"));
    if (isSure) await post(`${path}/allow`, { always: true });
  }

  return needCard(
    request.agent,
    `${request.agent} wants to ${request.wish}`,
    request.project,
    request.warning && el("p.hazard", {}, request.warning),
    particulars(request),
    actions(
      button(allow, "primary", () => post(`${path}/allow`)),
      request.always && button(always, "", allowAlways),
      button(deny, "", () => spendDraft(draft, refuse)),
    ),
    draftBox(draft, `${deny} with a reason`, refuse, `A reason for ${request.agent}`),
  );
}

/** A command is shown whole, with nothing scrolled out of sight. */
function particulars({ kind, is_diff, particulars }) {
  if (kind === "plan") return el("div.prose.scrolls", { tabindex: 0 }, ...prose(particulars));
  return is_diff ? patchView(particulars) : el("pre", {}, particulars);
}

function questionCard({ id, agent, project, asked_at, question }) {
  const draft = `question:${id}:${asked_at}:${question.number}`;
  const answer = (answer, key) => post(`/requests/${id}/answer`, { number: question.number, answer }, key);
  const withTicks = (text, key) => answer([...ticksOf(draft), text].filter((part) => part.trim()).join(", "), key);
  const option = ({ label, description }) => {
    const words = el("span", {}, el("strong", {}, label), el("span.muted", {}, description));
    return question.several ? el("label.option", {}, tickBox(draft, label), words) : button(words, "option", () => answer(label));
  };
  return needCard(
    agent,
    `${agent} asks${question.of > 1 ? `, ${question.number + 1} of ${question.of}` : ""}`,
    project,
    el("p.prose", {}, question.text),
    el("div.options", { role: "group", "aria-label": question.text }, ...question.options.map(option)),
    draftBox(draft, "Answer in your own words", withTicks, `An answer for ${agent}`),
    question.several && actions(button("Done", "primary", () => spendDraft(draft, withTicks))),
  );
}

const ticksOf = (name) => JSON.parse(sessionStorage.getItem(name)) ?? [];

/** The question can be on the page and in a sheet, and both show the same ticks. */
function tickBox(name, label) {
  const box = el("input", { type: "checkbox", name, value: label });
  box.checked = ticksOf(name).includes(label);
  box.addEventListener("change", () => {
    const ticks = [...box.closest(".options").querySelectorAll(":checked")].map((one) => one.value);
    sessionStorage.setItem(name, JSON.stringify(ticks));
    for (const one of document.getElementsByName(name)) one.checked = ticks.includes(one.value);
  });
  return box;
}
