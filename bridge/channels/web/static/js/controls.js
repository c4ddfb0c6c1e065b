// Buttons, badges and confirmations.
import { byId, el, setText } from "./dom.js";

const SETTLE_MS = 600;

export function showProblem(text) {
  setText(byId("problem"), text);
  byId("problem").hidden = !text;
}

/** Ignores a second press while the first is under way. `disabled` would take the keyboard's focus away. */
export async function busyWhile(control, work) {
  if (control.ariaDisabled === "true") return;
  control.ariaDisabled = "true";
  showProblem("");
  try {
    await work();
  } catch (error) {
    const inSheet = control.closest("dialog[open]")?.querySelector("[role=alert]");
    if (inSheet) setText(inSheet, error.message);
    else showProblem(error.message);
  } finally {
    control.ariaDisabled = null;
  }
}

export function button(label, look, work, attributes = {}) {
  const node = el(look ? `button.${look}` : "button", { type: "button", ...attributes }, label);
  node.addEventListener("click", () => busyWhile(node, work));
  return node;
}

/** Call the result when `list` has changed: a click aimed at one item must not land on another that took its place. */
export function clickGuard(list) {
  let timer;
  return () => {
    list.classList.add("settling");
    clearTimeout(timer);
    timer = setTimeout(() => list.classList.remove("settling"), SETTLE_MS);
  };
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
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}
