// Start and stop, and New Agent.
import { post } from "./api.js";
import { busyWhile, confirmed, setBadge } from "./controls.js";
import { byId, el, onChange, setText } from "./dom.js";
import { capitalised, count, onHost } from "./text.js";

const TONES = { ACTIVE: "good", STARTING: "busy", STOPPING: "warn", STOPPED: "plain" };

function costOfStopping({ agents, teammates, plans }) {
  const atWork = teammates.filter(({ status }) => ["queued", "running", "paused"].includes(status));
  const running = plans.filter(({ status }) => status === "running").length;
  const own = agents.filter(({ adopted }) => !adopted).length;
  const ended = [own && count(own, "agent"), atWork.length && count(atWork.length, "teammate")];
  const ends = ended.filter(Boolean).join(" and ");
  return [ends && `ends ${ends}`, running && `pauses ${count(running, "plan")}`].filter(Boolean).join(", and ");
}

export function header() {
  const [form, select, kind, power] = ["new-agent", "project", "kind", "power"].map(byId);
  let overview;

  async function toggle() {
    if (overview.lifecycle.status === "STOPPED") return post("/lifecycle/start");
    const cost = costOfStopping(overview);
    const isSure = !cost || (await confirmed(`That ${cost}. Stop the coordinator?`, "Yes, stop"));
    return isSure && post("/lifecycle/stop");
  }

  power.addEventListener("click", () => busyWhile(power, toggle));
  select.addEventListener("change", () => localStorage.setItem("project", select.value));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    busyWhile(form, () => post("/agents", { project_id: Number(select.value), kind: kind.value || null }));
  });

  const showProjects = onChange((projects) => {
    const chosen = select.value || localStorage.getItem("project");
    const options = projects.map(({ id, name, host }) => el("option", { value: id }, onHost(name, host)));
    select.replaceChildren(...(options.length ? options : [el("option", { value: "" }, "No projects")]));
    if (projects.some(({ id }) => String(id) === chosen)) select.value = chosen;
    for (const control of form.elements) control.disabled = !projects.length;
  });

  const showKinds = onChange((kinds) => {
    const options = Object.entries(kinds).map(([name, title]) => el("option", { value: name }, title));
    kind.replaceChildren(el("option", { value: "" }, "Usual kind"), ...options);
    kind.parentElement.hidden = options.length < 2;
  });

  return (now) => {
    overview = now;
    const { status } = now.lifecycle;
    setBadge(byId("coordinator"), capitalised(status), TONES[status]);
    setText(power, status === "STOPPED" ? "Start" : "Stop");
    power.hidden = status === "STOPPING";
    showProjects(now.projects);
    showKinds(now.kinds);
  };
}
