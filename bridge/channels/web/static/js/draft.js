// A box whose words are kept until the service has them, and are never sent twice.
import { newKey } from "./api.js";
import { busyWhile } from "./controls.js";
import { el } from "./dom.js";
import { icon } from "./icons.js";

/** `send(text, key)`. The key stays the same while the words do, so a retry after an outage is harmless. */
export function keepDraft(form, box, name, send) {
  const slot = `draft:${name}`;
  const saved = JSON.parse(sessionStorage.getItem(slot)) ?? { text: "", key: newKey() };
  let key = saved.key;
  box.value = saved.text;

  function save() {
    key = newKey();
    if (box.value) sessionStorage.setItem(slot, JSON.stringify({ text: box.value, key }));
    else sessionStorage.removeItem(slot);
  }

  async function deliver() {
    const text = box.value;
    if (!text.trim()) return;
    await send(text, key).catch((error) => {
      if (error.code !== "already_done") throw error;
    });
    if (box.value.startsWith(text)) box.value = box.value.slice(text.length);
    save();
  }

  box.addEventListener("input", save);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    busyWhile(form, deliver);
  });
}

export function draftBox(name, label, send) {
  const box = el("textarea", { rows: 1, "aria-label": label, placeholder: `${label}…` });
  const form = el("form.draft", {}, box, el("button.round.quiet", { "aria-label": `Send: ${label}` }, icon("send")));
  box.addEventListener("keydown", (event) => {
    // On a touch keyboard Enter is the only way to a new line.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || matchMedia("(pointer: coarse)").matches) return;
    event.preventDefault();
    form.requestSubmit();
  });
  keepDraft(form, box, name, send);
  return form;
}
