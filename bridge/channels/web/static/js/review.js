// A sheet's tab with an agent's or a plan's whole work, file by file, and the ways to land or undo it.
import { call, get, post } from "./api.js";
import { steadily } from "./clicks.js";
import { actions, button, showProblem } from "./controls.js";
import { el, keyedList, setText } from "./dom.js";
import { previewPanel } from "./preview.js";
import { fileView } from "./review-file.js";
import { outcomesView } from "./review-outcomes.js";
import { openSheet } from "./sheet.js";
import { count } from "./text.js";

const DEEDS = {
  check: ["Check", "Yes, run it"],
  merge: ["Merge", "Yes, merge"],
  pull_request: ["Pull request", "Yes, push"],
  undo: ["Undo", "Yes, undo"],
};
const OPEN_AT_FIRST = 10;
const LONGEST_OPEN_AT_FIRST = 400;
const DIFFS_TO_A_CALL = 20;
const BUSY_MS = 500;
const LONGEST_BUSY_MS = 10_000;
const RESTING_MS = 2500;

export const openReview = (key, title, subtitle) => openSheet(title, subtitle, [reviewTab(key)]);

/** A plan's worker has `canLand` false, since the plan merges its work. */
export function reviewTab(key, { canLand = true } = {}) {
  const path = `/work/${key}`;
  const source = reviewSource(path);
  const [summary, notes, list, more] = [el("h3"), el("p.muted.prose"), el("div.changes"), el("p.muted")];
  const preview = previewPanel();
  const redraw = () => steadily(() => draw(source.latest()));
  const refresh = () => source.load().then(redraw);
  const noteOutcomes = (outcomes) => (source.noteOutcomes(outcomes), redraw());

  const outcomes = outcomesView({
    cancel: (deed) => call("DELETE", `${path}/${deed}`).then(noteOutcomes),
    handOver: (token) => post("/taps", { token }).then(() => noteOutcomes()),
  });
  const showFiles = keyedList(list, (file) => file.path, (file) =>
    fileView(file, (isOpen) => source.setOpen(file.path, isOpen) && refresh().catch((error) => showProblem(error.message))),
  );

  function ask(deed, overwrite = false) {
    return preview.ask({
      look: () => get(`${path}/${deed}?overwrite=${overwrite}`),
      agree: (fingerprint) => post(`${path}/${deed}`, { fingerprint, overwrite }).then(noteOutcomes),
      yes: overwrite ? "Yes, overwrite" : DEEDS[deed][1],
      other: ({ contested }) => contested.length && !overwrite && button("Overwrite…", "quiet.kill", () => ask(deed, true)),
    });
  }

  const deeds = Object.keys(DEEDS).filter((deed) => canLand && (deed !== "undo" || key.startsWith("agent")));
  const buttons = deeds.map((deed) => button(DEEDS[deed][0], "", () => ask(deed)));
  const node = el("div.review", {}, el("div", {}, summary, notes), canLand && actions(...buttons), preview.node, ...outcomes.nodes, list, more);

  function draw(review) {
    const place = review.branch !== review.base && review.branch && review.base && `${review.branch} → ${review.base}`;
    setText(summary, review.summary);
    setText(notes, (review.notes.length ? review.notes : [place || ""]).join("\n"));
    setText(more, review.more_files ? `…and ${count(review.more_files, "more file")}.` : "");
    outcomes.update(review.outcomes);
    showFiles(review.files);
    return [node];
  }
  return { label: "Review", load: source.load, draw, everyMs: BUSY_MS };
}

/** Fetches the diff of a file only while it is open, and again only when it has changed. */
function reviewSource(path) {
  const [open, diffs] = [new Map(), new Map()];
  const version = (file) => [file.path, file.status, file.blob, file.added, file.removed].join(" ");
  const wanted = () => (review?.files ?? []).filter((file) => open.get(file.path) && !diffs.has(version(file)));
  const latest = () => ({
    ...review,
    files: review.files.map(({ patch, ...file }) => ({ ...file, isOpen: open.get(file.path), diff: diffs.get(version(file)) })),
  });
  let review;
  let [asked, answered, dueAt, actedAt] = [0, 0, 0, 0];

  async function fetchReview() {
    const ticket = ++asked;
    const query = new URLSearchParams(wanted().slice(0, DIFFS_TO_A_CALL).map((file) => ["path", file.path]));
    const found = await get(`${path}?${query}`);
    found.files.forEach((file, place) => {
      const isSmall = file.added + file.removed <= LONGEST_OPEN_AT_FIRST && !file.is_binary;
      if (!open.has(file.path)) open.set(file.path, place < OPEN_AT_FIRST && isSmall && !file.may_hold_secrets);
      if (file.patch !== null) diffs.set(version(file), { patch: file.patch, is_cut: file.is_cut });
    });
    if (ticket < answered) return;
    // Whatever has just ended may have changed the files after they were read.
    const isBusy = [found, review].some((one) => one?.outcomes.some(({ state }) => state === "running"));
    const isLong = performance.now() - actedAt > LONGEST_BUSY_MS;
    [review, answered, dueAt] = [found, ticket, isBusy && !isLong ? 0 : performance.now() + RESTING_MS];
  }

  return {
    latest,
    async load() {
      // Each look runs git, which a hidden tab can do without.
      if (!review || (!document.hidden && performance.now() >= dueAt)) await fetchReview();
      if (wanted().length) await fetchReview();
      return latest();
    },
    /** Whether that calls for a diff that is not here. */
    setOpen: (file, isOpen) => open.set(file, isOpen) && isOpen && wanted().length > 0,
    noteOutcomes(outcomes = review.outcomes) {
      [review, answered, dueAt, actedAt] = [{ ...review, outcomes }, ++asked, 0, performance.now()];
    },
  };
}
