// One changed file, which opens to its diff.
import { el, onChange, setText } from "./dom.js";

const MOST_LINES = 5000;
const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@ ?(.*)/;

/** `onToggle(isOpen)` is called when the person opens or closes it. */
export function fileView({ path, isOpen }, onToggle) {
  const [remarks, added, removed, body] = [el("span.muted"), el("ins"), el("del"), el("div")];
  const summary = el("summary", {}, el("span.path", {}, el("span", {}, path), " ", remarks), added, removed);
  const node = el("details.changed", isOpen ? { open: "" } : {}, summary, body);
  node.addEventListener("toggle", () => onToggle(node.open));
  const showDiff = onChange((diff) => body.replaceChildren(...(diff ? diffView(diff, path) : [remark("Loading…")])));

  function update(file) {
    const about = [file.remarks, file.is_binary && "binary", file.may_hold_secrets && "may hold secrets"];
    setText(remarks, about.filter(Boolean).join(", "));
    setText(added, file.added ? `+${file.added}` : "");
    setText(removed, file.removed ? `−${file.removed}` : "");
    showDiff(file.diff ?? null);
  }
  return { node, update };
}

const remark = (words) => el("p.muted", {}, words);

function diffView({ patch, is_cut }, path) {
  const lines = linesOf(patch);
  if (!lines.length) return [remark(is_cut ? "Its lines are too long to show." : "It has no changed lines to show.")];
  const rows = lines.slice(0, MOST_LINES).map(([look, number, text]) => el(`span.${look}`, { "data-line": number }, `${text}\n`));
  const code = el("pre.diff", { role: "group", "aria-label": `Changes to ${path}` }, ...rows);
  return is_cut || lines.length > MOST_LINES ? [code, remark("The rest is too long to show.")] : [code];
}

/** `[look, number, text]`, without git's headers. Inside a hunk, "--- " is a removed line. */
function linesOf(patch) {
  const lines = [];
  let before, after;
  let isInHunk = false;
  for (const line of patch.split("\n")) {
    const hunk = HUNK.exec(line);
    if (hunk) {
      [before, after, isInHunk] = [Number(hunk[1]), Number(hunk[2]), true];
      if (Math.max(before, after) > 1) lines.push(["hunk", "⋯", hunk[3]]);
    } else if (line.startsWith("diff --git ")) isInHunk = false;
    else if (/^(old|new) mode |^\\/.test(line)) lines.push(["hunk", "", line]);
    else if (isInHunk && line[0] === "+") lines.push(["added", after++, line]);
    else if (isInHunk && line[0] === "-") lines.push(["removed", before++, line]);
    else if (isInHunk && line) {
      before += 1;
      lines.push(["same", after++, line]);
    }
  }
  return lines;
}
