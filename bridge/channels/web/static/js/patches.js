// A teammate's patch: how it stands, and deciding on it.
import { post } from "./api.js";
import { actions, button, confirmed } from "./controls.js";
import { el } from "./dom.js";
import { need, needCard } from "./need-card.js";
import { capitalised, prose } from "./text.js";

const STATES = {
  offered: ["Its patch waits for you.", "warn"],
  wanted: ["Its patch is being applied.", "busy"],
  applying: ["Its patch is being applied.", "busy"],
  applied: ["Its patch is applied, and not committed.", "good"],
  discarded: ["Its patch was discarded.", "plain"],
  stale: ["Its patch did not apply, so nothing was changed.", "bad"],
};

export const roleOf = (teammate) => (teammate.is_team ? "team" : teammate.role);

/** `[words, tone]` */
export function patchStanding({ patch, status }) {
  const [words, tone] = STATES[patch] ?? ["", "plain"];
  return [status === "completed" ? words : words.replace("patch", "unfinished patch"), tone];
}

export function patchNeeds(teammate, review) {
  if (!["offered", "stale"].includes(teammate.patch)) return [];
  return [need(["patch", teammate.id, teammate.patch, teammate.patch_failure], () => patchCard(teammate, review))];
}

function patchCard(teammate, review) {
  const [role, failure, isWhole] = [roleOf(teammate), teammate.patch_failure, teammate.status === "completed"];
  const decide = (apply) => post(`/teammates/${teammate.id}/patch`, { apply });
  const doubt = `The ${role} did not finish, so this may be half of a change, and can break or delete files. Apply it?`;
  const apply = async () => (isWhole || (await confirmed(doubt, "Yes, apply it"))) && decide(true);
  const offer = isWhole ? "offers a patch" : `${teammate.status === "failed" ? "failed" : "was stopped"}, and left an unfinished patch`;
  const isRefused = teammate.patch === "stale" || failure;
  return needCard(
    capitalised(role),
    isRefused ? `The ${role}'s ${isWhole ? "" : "unfinished "}patch did not apply` : `The ${role} ${offer}`,
    teammate.project,
    el("p.task-line", {}, teammate.task),
    isWhole ? el("div.prose.last-reply", {}, ...prose(teammate.answer)) : el("p.prose", {}, teammate.error),
    failure && el("pre.scrolls", { tabindex: 0 }, failure),
    actions(
      review && button("Review", "primary", review),
      button(`${isRefused ? "Try again" : "Apply"}${isWhole ? "" : "…"}`, "", apply),
      button("Discard", "quiet.kill", () => decide(false)),
    ),
  );
}
