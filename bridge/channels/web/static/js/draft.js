// A box whose words are kept until the service has them, and are never sent twice.
// Boxes of one name hold the same words, in every tab.
import { newKey } from "./api.js";
import { busyWhile } from "./controls.js";
import { el } from "./dom.js";
import { icon } from "./icons.js";

const PREFIX = "draft:";
// For words that the browser has no room to store.
const unstored = new Map();

export const draftOf = (name) => unstored.get(name) ?? JSON.parse(localStorage.getItem(PREFIX + name)) ?? { text: "" };
const boxesOf = (name) => document.querySelectorAll(`[data-draft="${CSS.escape(name)}"]`);

export const hasDraft = (name) => draftOf(name).text.trim() !== "";

/** The key stays the same while the words do, so a retry after an outage is harmless. */
export function setDraft(name, text, label = draftOf(name).label, key = newKey()) {
  unstored.delete(name);
  try {
    if (text) localStorage.setItem(PREFIX + name, JSON.stringify({ text, key, label }));
    else localStorage.removeItem(PREFIX + name);
  } catch {
    unstored.set(name, { text, key, label });
  }
  showDraft(name);
}

function showDraft(name) {
  const { text } = draftOf(name);
  for (const box of boxesOf(name)) if (box.value !== text) box.value = text;
}

/** Calls `send(text, key)` with whatever is typed, which may be nothing, and then takes that out of the box. */
export async function spendDraft(name, send) {
  const { text, key } = draftOf(name);
  await send(text, key).catch((error) => {
    // With no words of its own, the press may be a new one that was taken for an old.
    if (error.code !== "already_done" || !key) throw error;
  });
  const now = draftOf(name).text;
  if (now.startsWith(text)) setDraft(name, now.slice(text.length));
}

/** `[{ name, text, label }]` for the words whose box is not on the page. */
export function draftsWithoutBox() {
  const names = Object.keys(localStorage).filter((slot) => slot.startsWith(PREFIX)).map((slot) => slot.slice(PREFIX.length));
  return names.filter((name) => hasDraft(name) && !boxesOf(name).length).sort().map((name) => ({ name, ...draftOf(name) }));
}

export function keepWords(box, name, label = box.ariaLabel) {
  box.dataset.draft = name;
  box.value = draftOf(name).text;
  box.addEventListener("input", () => setDraft(name, box.value, label));
}

/** Keeps what is typed in `box`. The form's submission gives it to `send(text, key)`. */
export function keepDraft(form, box, name, send, label) {
  keepWords(box, name, label);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (hasDraft(name)) busyWhile(form, () => spendDraft(name, send), 0);
  });
}

/** `about` says whom the words were for, should they outlast their card. */
export function draftBox(name, label, send, about = label) {
  const box = el("textarea", { rows: 1, "aria-label": label, placeholder: `${label}…` });
  const form = el("form.draft", {}, box, el("button.round.quiet", { "aria-label": `Send: ${label}` }, icon("send")));
  box.addEventListener("keydown", (event) => {
    // On a touch keyboard Enter is the only way to a new line.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || matchMedia("(pointer: coarse)").matches) return;
    event.preventDefault();
    form.requestSubmit();
  });
  keepDraft(form, box, name, send, about);
  return form;
}

addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && showDraft(key.slice(PREFIX.length)));
