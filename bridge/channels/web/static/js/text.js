// Agents' words and patches as elements. No link or markup of theirs is ever followed.
import { el, setText } from "./dom.js";

const MOST_PATCH_LINES = 5000;
const UNITS = [["d", 86400], ["h", 3600], ["min", 60]];

let timeZone;

/** Without one, times are in the browser's own. */
export function useTimeZone(name) {
  timeZone = name ?? undefined;
}

export const clockTime = (moment) => new Date(moment).toLocaleTimeString([], { timeStyle: "short", timeZone });

/** Sets off code, bold and headings, and leaves the rest of Markdown as it was written. */
export function prose(text) {
  return text.split(/^```.*\n?/m).flatMap((part, index) => {
    if (index % 2) return [el("pre", {}, part.trimEnd())];
    const pieces = part.replace(/^#{1,6} (.+)$/gm, "**$1**").split(/(`[^`\n]+`|\*\*[^*\n]+\*\*)/);
    return pieces.map((piece, position) => (position % 2 ? marked(piece) : piece));
  });
}

function marked(piece) {
  return piece.startsWith("`") ? el("code", {}, piece.slice(1, -1)) : el("strong", {}, piece.slice(2, -2));
}

export function patchView(patch) {
  const lines = patch.trimEnd().split("\n");
  const shown = lines.slice(0, MOST_PATCH_LINES).map((line) => el(`span.${lineLook(line)}`, {}, `${line}\n`));
  const rest = lines.length - shown.length;
  return el("pre.patch", { tabindex: 0 }, ...shown, rest && el("span.file", {}, `${rest} more lines are not shown.`));
}

function lineLook(line) {
  if (line.startsWith("diff --git ")) return "file";
  if (/^(@@|\+\+\+ |--- )/.test(line)) return "hunk";
  return { "+": "added", "-": "removed" }[line[0]] ?? "same";
}

export const capitalised = (words) => words[0].toUpperCase() + words.slice(1).toLowerCase();
export const THIS_MACHINE = "local";
export const onHost = (words, host) => (host && host !== THIS_MACHINE ? `${words} on ${host}` : words);
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export function showAge(node, since = node.dateTime) {
  const seconds = (Date.now() - Date.parse(since)) / 1000;
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? [];
  node.dateTime = since;
  setText(node, unit ? `${Math.floor(seconds / size)} ${unit}` : "just now");
}
