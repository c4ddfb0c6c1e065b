// The header's ways to all that has no place on the page itself.
import { button } from "./controls.js";
import { byId } from "./dom.js";
import { openStart } from "./start-sheet.js";
import { openWork, QUEUE_TAB } from "./work-sheet.js";

export function showLinks() {
  byId("links").append(
    button("Work", "quiet", () => openWork()),
    button("Queue", "quiet", () => openWork(QUEUE_TAB)),
    button("New…", "quiet", openStart, { title: "An agent with a task, a plan, a teammate, or one to adopt" }),
  );
}
