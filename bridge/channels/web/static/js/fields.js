// Labelled fields whose values outlast a reload.
import { el, onChange } from "./dom.js";
import { keepWords } from "./draft.js";

/** A select. `offer([[value, words]])` keeps the choice if that is still among them. */
export function choice(label, slot, onPick) {
  const select = el("select", { "aria-label": label });
  const node = el("label.field", {}, el("span", {}, label), el("span.picker", {}, select));
  select.addEventListener("change", () => {
    localStorage.setItem(slot, select.value);
    onPick?.();
  });
  const offer = onChange((options) => {
    const chosen = [select.value, localStorage.getItem(slot)].find((one) => one && options.some(([value]) => String(value) === one));
    select.replaceChildren(...options.map(([value, words]) => el("option", { value }, words)));
    if (chosen) select.value = chosen;
  });
  return { node, select, offer, value: () => select.value };
}

export function tick(label, hint, slot) {
  const box = el("input", { type: "checkbox", onchange: () => localStorage.setItem(slot, box.checked) });
  box.checked = localStorage.getItem(slot) === "true";
  const node = el("label.option", {}, box, el("span", {}, el("strong", {}, label), el("span.muted", {}, hint)));
  return { node, value: () => box.checked };
}

/** Its words are the draft of that `name`. */
export function taskField(name, placeholder) {
  const box = el("textarea", { rows: 3, placeholder, "aria-label": "Task" });
  keepWords(box, name);
  return el("label.field.whole", {}, el("span", {}, "Task"), box);
}
