// Buttons, badges, error lines and confirmations.
import { SETTLE_MS, steadily } from "./clicks.js";
import { byId, el, setText } from "./dom.js";

const PROBLEM_MS = 20_000;

let shown = null;

/** One line at a time: in the open dialog, or else above the command bar. It goes at the next action, or by itself. */
export function showProblem(text) {
  if (!text && !shown) return;
  steadily(() => {
    clearTimeout(shown?.timer);
    if (shown) setText(shown.line, "");
    const line = document.querySelector("dialog[open] [role=alert]") ?? byId("problem");
    shown = text ? { line, timer: setTimeout(showProblem, PROBLEM_MS, "") } : null;
    if (text) setText(line, text);
  });
}

/** Ignores presses while one is under way, and for `restMs` from its start. `disabled` would take the focus away. */
export async function busyWhile(control, work, restMs = SETTLE_MS) {
  if (control.ariaDisabled === "true") return;
  control.ariaDisabled = "true";
  showProblem("");
  const rested = restMs && !control.closest("[data-repeats]") && new Promise((resolve) => setTimeout(resolve, restMs));
  try {
    await work();
    await rested;
  } catch (error) {
    showProblem(error.message);
  } finally {
    control.ariaDisabled = null;
  }
}

export function button(label, look, work, attributes = {}) {
  const node = el(look ? `button.${look}` : "button", { type: "button", ...attributes }, label);
  node.addEventListener("click", () => busyWhile(node, work));
  return node;
}

export const actions = (...buttons) => el("div.actions", {}, ...buttons);

export function avatar(name) {
  const node = el("span.avatar", { "aria-hidden": "true" }, name[0]);
  node.style.setProperty("--hue", (name.charCodeAt(0) * 137.5) % 360);
  return node;
}

export function setBadge(node, label, tone) {
  setText(node, label);
  node.dataset.tone = tone;
}

export function confirmed(question, yes) {
  const dialog = byId("confirm");
  setText(byId("confirm-question"), question);
  setText(byId("confirm-yes"), yes);
  byId("confirm-yes").onclick = () => dialog.close("yes");
  byId("confirm-no").onclick = () => dialog.close();
  dialog.returnValue = "";
  steadily(() => dialog.showModal());
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}
