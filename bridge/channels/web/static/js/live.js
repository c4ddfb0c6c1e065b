// Follows the event stream, and fetches the overview whenever something has happened.
import { get } from "./api.js";

const PAUSE_MS = 150;
const RETRY_MS = 1500;
// A tunnel can die without closing. The service sends a heartbeat every 15 seconds.
const SILENCE_MS = 40_000;

export function follow({ onOverview, onConnection }) {
  let source, timer;
  let isFetching = false;
  let isStale = false;

  async function refresh() {
    isStale = true;
    if (isFetching) return;
    isFetching = true;
    while (isStale) {
      isStale = false;
      const overview = await get("/overview").catch(lose);
      try {
        if (overview) onOverview(overview);
      } catch (error) {
        reportError(error);
      }
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
    isFetching = false;
  }

  function hear(event) {
    clearTimeout(timer);
    timer = setTimeout(lose, SILENCE_MS);
    onConnection(true);
    if (event.type !== "heartbeat") refresh();
  }

  function lose() {
    source.close();
    onConnection(false);
    clearTimeout(timer);
    // An event source cannot tell a refusal from an outage. A call can, and leads to the sign-in page.
    timer = setTimeout(() => get("/lifecycle").then(connect, lose), RETRY_MS);
  }

  function connect() {
    source?.close();
    source = new EventSource("/api/events");
    for (const type of ["open", "message", "changed", "heartbeat"]) source.addEventListener(type, hear);
    source.addEventListener("error", lose);
  }

  connect();
  // A project added in a terminal makes no event.
  addEventListener("focus", refresh);
  document.addEventListener("visibilitychange", refresh);
}
