// Everything that waits for the person, each answerable where it is shown. Their number is in the title and the badge.
import { agentNeeds, requestNeeds } from "./agent-needs.js";
import { openAgent, SCREEN_TAB } from "./agent-sheet.js";
import { steadily } from "./clicks.js";
import { byId, onChange, setText } from "./dom.js";
import { needList } from "./need-card.js";
import { patchNeeds } from "./patches.js";
import { planNeeds } from "./plan-needs.js";
import { openTeammate, PATCH_TAB } from "./teammates.js";

export function needsSection() {
  const [section, list, pointer] = ["needs", "needs-list", "to-needs"].map(byId);
  const show = needList(list);
  const showBadge = appBadge();
  let isInView = true;
  const showPointer = () => (pointer.hidden = isInView || section.hidden);
  const react = onChange((keys) => {
    section.hidden = !keys.length;
    setText(byId("needs-count"), String(keys.length));
    setText(pointer, `↑ ${keys.length}`);
    pointer.ariaLabel = `Go to what needs you: ${keys.length}`;
    setText(byId("announcer"), [...list.children].map((card) => card.ariaLabel).join(". "));
    document.title = keys.length ? `(${keys.length}) crewcall` : "crewcall";
    showBadge(keys.length);
    showPointer();
  });

  new IntersectionObserver((entries) => {
    isInView = entries.at(-1).isIntersecting;
    steadily(showPointer);
  }).observe(section);
  pointer.addEventListener("click", () => {
    section.focus({ preventScroll: true });
    section.scrollIntoView();
  });

  return (overview) => {
    const needs = needsIn(overview);
    show(needs);
    react(needs.map((need) => need.key));
  };
}

function needsIn({ requests, agents, ended, plans, teammates }) {
  return [
    ...requestNeeds(requests, agents),
    ...[...agents, ...ended].flatMap((agent) => agentNeeds(agent, () => openAgent(agent, SCREEN_TAB))),
    ...plans.flatMap(planNeeds),
    ...teammates.flatMap((one) => patchNeeds(one, () => openTeammate(one, PATCH_TAB))),
  ];
}

/** An iPhone shows the badge only of an installed page that may also notify. */
function appBadge() {
  const ask = byId("allow-badge");
  let number = 0;
  const show = (now = number) => navigator.setAppBadge?.((number = now)).catch(() => {});
  ask.hidden = !(navigator.standalone && window.Notification?.permission === "default");
  ask.addEventListener("click", async () => {
    await Notification.requestPermission();
    ask.hidden = true;
    show();
  });
  return show;
}
