// Fetches the overview whenever something has happened, and hands it to all that draws from it.
import { connection, get } from "./api.js";
import { steadily } from "./clicks.js";
import { listen } from "./stream.js";

const PAUSE_MS = 150;
const HIDDEN_PAUSE_MS = 1500;

const watchers = new Set();
let latest;

/** Calls `draw(overview)` now and after each change, until `signal` aborts. */
export function watch(draw, signal) {
  watchers.add(draw);
  signal?.addEventListener("abort", () => watchers.delete(draw));
  if (latest) draw(latest);
}

export function redraw() {
  if (!latest) return;
  steadily(() => {
    for (const draw of watchers) {
      try {
        draw(latest);
      } catch (error) {
        reportError(error);
      }
    }
  });
}

export function follow({ onOverview, onConnection }) {
  let isFetching = false;
  let isStale = false;

  async function refresh() {
    isStale = true;
    if (isFetching) return;
    isFetching = true;
    while (isStale) {
      isStale = false;
      latest = (await get("/overview").catch(stream.lose)) ?? latest;
      redraw();
      await new Promise((resolve) => setTimeout(resolve, document.hidden ? HIDDEN_PAUSE_MS : PAUSE_MS));
    }
    isFetching = false;
  }

  function noteConnection(isUp) {
    if (connection.isUp === isUp) return;
    connection.isUp = isUp;
    steadily(() => onConnection(isUp));
    if (isUp) refresh();
  }

  watch(onOverview);
  const stream = listen({ onChange: refresh, onConnection: noteConnection });
}
