// The box for an agent's next prompt, with files to go with it. Its card and its sheet show the same ones.
import { newKey, post } from "./api.js";
import { steadily } from "./clicks.js";
import { busyWhile, button, showProblem } from "./controls.js";
import { el } from "./dom.js";
import { draftBox, draftOf, hasDraft, setDraft } from "./draft.js";
import { icon } from "./icons.js";

const MOST_FILES = 10;
const MOST_BYTES = 20_000_000;

// By agent: `{ files, key }`.
const attached = new Map();
const filesOf = (id) => attached.get(id)?.files ?? [];

export function promptBox({ id, name }, label) {
  const form = draftBox(`agent:${id}`, label, (text, key) => send(id, text, key));
  const input = el("input", { type: "file", multiple: "", hidden: "" });
  const clip = el("button.round.quiet.clip", { type: "button", "aria-label": `Attach a file for ${name}` }, icon("clip"));
  const chips = el("div.chips", { "data-files": id }, ...filesOf(id).map((file) => chip(id, file)));
  form.prepend(chips, clip, input);
  clip.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    attach(id, input.files);
    input.value = "";
  });
  form.addEventListener("paste", ({ clipboardData }) => clipboardData.getData("text/plain") || attach(id, clipboardData.files));
  form.addEventListener("submit", () => {
    if (filesOf(id).length && !hasDraft(`agent:${id}`)) busyWhile(form, () => send(id, "", attached.get(id).key), 0);
  });
  return form;
}

function attach(id, more) {
  const files = [...filesOf(id), ...more];
  const isTooMuch = files.length > MOST_FILES || files.reduce((bytes, file) => bytes + file.size, 0) > MOST_BYTES;
  showProblem(isTooMuch ? `That was not attached. A prompt takes ${MOST_FILES} files, and 20 MB in all.` : "");
  if (!isTooMuch && more.length) change(id, files);
}

/** With other files it is another prompt, so its words get a new key. */
function change(id, files) {
  setDraft(`agent:${id}`, draftOf(`agent:${id}`).text);
  show(id, files);
}

function show(id, files) {
  attached.set(id, { files, key: newKey() });
  steadily(() => {
    for (const chips of document.querySelectorAll(`[data-files="${id}"]`)) chips.replaceChildren(...files.map((file) => chip(id, file)));
  });
}

function chip(id, file) {
  const remove = () => change(id, filesOf(id).filter((other) => other !== file));
  const node = button(el("span", {}, file.name), "chip", remove, { "aria-label": `Remove ${file.name}` });
  node.append(icon("close"));
  return node;
}

async function send(id, text, key) {
  const files = filesOf(id);
  if (!files.length) return post(`/agents/${id}/prompts`, { text }, key);
  const body = new FormData();
  body.append("text", text);
  for (const file of files) body.append("file", file);
  await post(`/agents/${id}/files`, body, key).catch((error) => {
    if (error.code !== "already_done") throw error;
  });
  return show(id, filesOf(id).filter((file) => !files.includes(file)));
}
