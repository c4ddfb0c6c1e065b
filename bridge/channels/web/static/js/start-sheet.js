// Starting an agent with every choice, a plan or a teammate, and adopting an agent that is already running.
import { get, getList, post } from "./api.js";
import { steadily } from "./clicks.js";
import { actions, busyWhile, button, showProblem } from "./controls.js";
import { byId, el, onChange, setText } from "./dom.js";
import { spendDraft } from "./draft.js";
import { choice, taskField, tick } from "./fields.js";
import { previewPanel } from "./preview.js";
import { projectPicker } from "./project-picker.js";
import { openSheet } from "./sheet.js";
import { capitalised, onHost } from "./text.js";
import { listTab } from "./work-sheet.js";

const GLM = "glm";

const close = () => byId("sheet").close();
const optionsOf = (projectId) => get(`/projects/${projectId}/options`);

export function openStart() {
  openSheet("Start something", "An agent, a plan or a teammate", [agentTab(), planTab(), teammateTab(), adoptTab()]);
}

/**
 * A form about one project. It is drawn at once, so that another can be picked if this one is out of reach.
 * `fill(await look(projectIds))` offers that project's choices, and returns why nothing can be started, if so.
 */
function formTab(label, { fields, verb, look, fill, submit, onPick, after, anyHost }) {
  const project = projectPicker(pick, anyHost);
  const hindrance = el("p.muted.whole", { role: "status" });
  const go = el("button.primary", { disabled: "" }, verb);
  const form = el("form.start", { "aria-label": label }, ...project.nodes, ...fields, hindrance, el("div.actions.whole", {}, go));
  const show = onChange(({ found, error }) => steadily(() => hinder(error ?? fill(found))));
  let lookingAt;

  function hinder(why) {
    setText(hindrance, why || "");
    go.disabled = Boolean(why);
  }

  async function refresh() {
    const failure = await project.load().catch((error) => error);
    const id = project.ids().join();
    if (!id) return show({ error: failure?.message ?? "There is no project yet. Add one in a terminal: crewcall project add PATH" });
    if (lookingAt === id) return null;
    lookingAt = id;
    const outcome = await look(project.ids()).then((found) => ({ id, found }), ({ message }) => ({ id, error: message }));
    if (lookingAt === id) lookingAt = null;
    return project.ids().join() === id && show(outcome);
  }

  function pick() {
    onPick?.();
    show({ error: "Looking…" });
    refresh();
  }

  form.addEventListener("input", () => showProblem(""));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    busyWhile(go, () => submit(project.ids()));
  });
  return { label, load: () => (refresh(), null), draw: () => [form, after].filter(Boolean), everyMs: 5000 };
}

function agentTab() {
  const kind = choice("Kind", "start:kind", offerModes);
  const mode = choice("Mode", "start:mode", offerModes);
  const effect = el("p.muted.whole");
  const worktree = tick("In its own worktree", "On a new branch, apart from your files", "start:worktree");
  worktree.node.classList.add("whole");
  let options;

  const onGlm = () => options.kinds.find((one) => one.can_use_glm);

  function offerModes() {
    const chosen = kind.value() === GLM ? onGlm() : options.kinds.find(({ name }) => name === (kind.value() || options.usual_kind));
    const modes = (chosen?.modes ?? []).filter(({ name }) => kind.value() !== GLM || name !== "auto");
    mode.offer([["", "As usual"], ...modes.map(({ name, title }) => [name, capitalised(title)])]);
    const picked = modes.find(({ name }) => name === mode.value());
    setText(effect, picked ? `It will ${picked.effect}.` : "");
  }

  function fill(found) {
    options = found;
    const usual = found.kinds.find(({ name }) => name === found.usual_kind);
    const others = found.kinds.filter((one) => one !== usual).map(({ name, title }) => [name, title]);
    kind.offer([["", usual?.title ?? "As usual"], ...others, ...(onGlm() ? [[GLM, `${onGlm().title} on GLM`]] : [])]);
    offerModes();
  }

  /** What any of the hosts offers. One that cannot say is left out. */
  async function look(ids) {
    const answers = await Promise.allSettled(ids.map(optionsOf));
    const found = answers.flatMap(({ value }) => value ?? []);
    if (!found.length) throw answers[0].reason;
    const kinds = new Map(found.toReversed().flatMap((one) => one.kinds).map((one) => [one.name, one]));
    return { kinds: [...kinds.values()], usual_kind: found.every((one) => one.usual_kind === found[0].usual_kind) && found[0].usual_kind };
  }

  async function submit([project_id, ...others]) {
    const glm = kind.value() === GLM;
    const how = { glm, kind: (!glm && kind.value()) || null, mode: mode.value() || null, worktree: worktree.value() };
    const wanted = { project_id, any_host: others.length > 0, ...how };
    await spendDraft("start:agent", (text, key) => post("/agents", { ...wanted, prompt: text.trim() ? text : null }, key));
    close();
  }

  const fields = [taskField("start:agent", "What should it do? You can also tell it later."), kind.node, mode.node, effect, worktree.node];
  return formTab("Agent", { fields, verb: "Start the agent", look, fill, submit, anyHost: true });
}

function planTab() {
  const preview = previewPanel();
  const file = choice("Plan file", "start:plan", preview.close);
  const kind = choice("Kind", "start:plan-kind", preview.close);
  for (const { node } of [file, kind]) node.classList.add("whole");

  function fill([files, { kinds }]) {
    file.offer(files.map((name) => [name, name]));
    kind.offer([["", "As the plan says"], ...kinds.map(({ name, title }) => [name, title])]);
    file.node.hidden = !files.length;
    kind.node.hidden = !files.length || kinds.length < 2;
    return !files.length && "This project has no plan file. Write a PLAN.md with a checklist, or type “plan” and what you want in the command bar.";
  }

  function submit([project_id]) {
    const wanted = { project_id, file: file.value(), kind: kind.value() || null };
    const query = wanted.kind ? `?kind=${wanted.kind}` : "";
    return preview.ask({
      look: () => get(`/projects/${project_id}/plans/${encodeURIComponent(wanted.file)}${query}`),
      agree: (fingerprint) => post("/plans", { ...wanted, fingerprint }).then(close),
      yes: "Yes, start",
    });
  }

  const look = ([id]) => Promise.all([get(`/projects/${id}/plans`), optionsOf(id)]);
  const fields = [file.node, kind.node];
  return formTab("Plan", { fields, verb: "Show the plan", look, fill, submit, onPick: preview.close, after: preview.node });
}

function teammateTab() {
  const role = choice("Role", "start:role");

  function fill({ roles }) {
    role.offer(roles.map((name) => [name, capitalised(name)]));
    role.node.hidden = !roles.length;
    return !roles.length && "Teammates need a Z.ai key. Set Z_AI_API_KEY in crewcall's .env, and restart it.";
  }

  async function submit([project_id]) {
    await spendDraft("start:teammate", (task, key) => post("/teammates", { project_id, role: role.value(), task }, key));
    close();
  }

  const fields = [role.node, taskField("start:teammate", "What should the GLM teammate do?")];
  return formTab("Teammate", { fields, verb: "Start the teammate", look: ([id]) => optionsOf(id), fill, submit });
}

function adoptTab() {
  function row({ id, title, project, host, folder, pane }) {
    const adopt = button("Adopt", "", () => post(`/sessions/${id}/adopt`).then(close), { "aria-label": `Adopt ${title}` });
    const words = el("div.who", {}, el("h3", {}, `${onHost(project, host)}: ${title}`), el("p.muted", {}, `${folder} · pane ${pane}`));
    return { node: el("article.row", { "aria-label": title }, words, actions(adopt)) };
  }
  const nothing = "I found no agent in your own tmux that I don't already follow.";
  return listTab("Adopt", nothing, () => getList("/sessions"), row, 4000);
}
