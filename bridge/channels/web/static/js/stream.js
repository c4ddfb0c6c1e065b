// One event stream for all of a browser's tabs, since it allows a site only six connections.
// The tab that was looked at last holds it, and passes on what it hears. A phone may put the others to sleep.
import { get } from "./api.js";

const RETRY_MS = 1500;
// A tunnel can die without closing. The service sends a heartbeat every 15 seconds.
const SILENCE_MS = 40_000;

export function listen({ onChange, onConnection }) {
  const tabs = new BroadcastChannel("events");
  let source, timer;
  // When the stream was last taken, by any tab. What an earlier holder says can arrive late, and is ignored.
  let claim = 0;

  function after(delay, step) {
    clearTimeout(timer);
    timer = setTimeout(step, delay);
  }

  function hear(news) {
    if (news === "error") return lose();
    if (news === "left") return after(Math.random() * 200, take);
    after(SILENCE_MS, lose);
    if (news === "taken") return;
    onConnection(true);
    if (news !== "heartbeat") onChange();
  }

  function share(news) {
    tabs.postMessage({ news, claim });
    hear(news);
  }

  function release() {
    source?.close();
    source = null;
  }

  function lose() {
    // A failed call can come before the stream's own error, which a closed stream never reports.
    if (source) tabs.postMessage({ news: "error", claim });
    release();
    onConnection(false);
    // An event source cannot tell a refusal from an outage. A call can, and leads to the sign-in page.
    after(RETRY_MS, () => get("/lifecycle").then(take, lose));
  }

  function take() {
    release();
    claim = Math.max(Date.now(), claim + 1) + Math.random();
    share("taken");
    source = new EventSource("/api/events");
    // Every event is followed by a `changed`.
    for (const type of ["open", "changed", "heartbeat"]) source.addEventListener(type, () => share(type));
    source.addEventListener("error", lose);
  }

  function lookedAt() {
    if (document.hidden) return;
    // A project added in a terminal makes no event.
    if (source) onChange();
    else take();
  }

  tabs.onmessage = ({ data }) => {
    if (data.claim < claim) return;
    claim = data.claim;
    release();
    hear(data.news);
  };
  addEventListener("pagehide", () => {
    if (source) tabs.postMessage({ news: "left", claim });
    release();
  });
  for (const type of ["focus", "pageshow", "online"]) addEventListener(type, lookedAt);
  document.addEventListener("visibilitychange", lookedAt);
  // A holder that crashed, or was closed in a hurry, has not said that it left.
  for (const type of ["click", "keydown"]) addEventListener(type, () => source || take());
  take();
  return { lose };
}
