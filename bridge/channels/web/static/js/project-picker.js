// Picks a project by its name, and then among the hosts that have one of that name.
import { get } from "./api.js";
import { choice } from "./fields.js";
import { THIS_MACHINE } from "./text.js";

const asSpoken = (name) => name.replace(/[\s_.-]+/g, " ").trim().toLowerCase();

/** With `mayLeaveOpen`, the choice of a host can be left to the service. */
export function projectPicker(onPick, mayLeaveOpen) {
  const name = choice("Project", "start:project", () => (offerHosts(), onPick()));
  const host = choice("Host", "start:host", onPick);
  let projects = [];

  const checkouts = () => projects.filter((project) => asSpoken(project.name) === name.value());

  function offerHosts() {
    const open = mayLeaveOpen && checkouts().length > 1 ? [["", "The least busy"]] : [];
    host.offer([...open, ...checkouts().map((project) => [project.host, project.host])]);
    host.node.hidden = projects.every((project) => project.host === THIS_MACHINE);
  }

  async function load() {
    projects = await get("/projects");
    name.offer([...new Map(projects.map((project) => [asSpoken(project.name), project.name]))]);
    offerHosts();
  }

  offerHosts();
  return {
    nodes: [name.node, host.node],
    load,
    /** Several, if the host is left open. */
    ids: () => checkouts().filter((project) => ["", project.host].includes(host.value())).map(({ id }) => id),
  };
}
