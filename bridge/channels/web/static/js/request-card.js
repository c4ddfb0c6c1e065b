// A permission, a plan to approve, or an agent's question.
import { avatar } from "./agent-card.js";
import { post } from "./api.js";
import { button } from "./controls.js";
import { el } from "./dom.js";
import { draftBox } from "./draft.js";
import { patchView, prose } from "./text.js";

export function needCard(who, title, where, ...body) {
  const head = el("header", {}, avatar(who), el("div.who", {}, el("h3", {}, title), el("p.muted", {}, where)));
  return el("article.card.need", { "aria-label": title }, head, ...body);
}

export function requestCard(request) {
  return request.question ? questionCard(request) : permissionCard(request);
}

function permissionCard(request) {
  const path = `/requests/${request.id}`;
  const isPlan = request.kind === "plan";
  const [allow, always, deny] = isPlan ? ["Approve", "Approve and accept edits", "Reject"] : ["Allow", "Always allow…", "Deny"];
  return needCard(
    request.agent,
    `${request.agent} wants to ${request.wish}`,
    request.project,
    particulars(request),
    el(
      "div.actions",
      {},
      button(allow, "primary", () => post(`${path}/allow`)),
      request.always && button(always, "", () => post(`${path}/allow`, { always: true })),
      button(deny, "", () => post(`${path}/deny`)),
    ),
    request.always && !isPlan && el("p.muted", {}, `Always allow means: ${request.always}.`),
    draftBox(`request:${request.id}`, `${deny} with a reason`, (reason, key) => post(`${path}/deny`, { reason }, key)),
  );
}

/** A command is shown whole, with nothing scrolled out of sight. */
function particulars({ kind, is_diff, particulars }) {
  if (kind === "plan") return el("div.prose.scrolls", { tabindex: 0 }, ...prose(particulars));
  return is_diff ? patchView(particulars) : el("pre", {}, particulars);
}

function questionCard({ id, agent, project, question }) {
  const answer = (answer, key) => post(`/requests/${id}/answer`, { number: question.number, answer }, key);
  const words = ({ label, description }) => el("span", {}, el("strong", {}, label), el("span.muted", {}, description));
  const options = el("div.options", { role: "group", "aria-label": question.text });
  const ticked = () => [...options.querySelectorAll(":checked")].map((box) => box.value).join(", ");
  for (const option of question.options) {
    options.append(
      question.several
        ? el("label.option", {}, el("input", { type: "checkbox", value: option.label }), words(option))
        : button(words(option), "option", () => answer(option.label)),
    );
  }
  return needCard(
    agent,
    `${agent} asks${question.of > 1 ? `, ${question.number + 1} of ${question.of}` : ""}`,
    project,
    el("p.prose", {}, question.text),
    options,
    question.several && el("div.actions", {}, button("Done", "primary", () => answer(ticked()))),
    draftBox(`question:${id}:${question.number}`, "Answer in your own words", answer),
  );
}
