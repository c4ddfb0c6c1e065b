// What this browser has seen of each reply. Its tabs share it.
// Each fact has a key of its own and is written once. Tabs that mend one shared value set each other off without end.
const SEEN = "reply-seen:";
const GONE = "reply-gone:";
const VISITED = "visited";
const KEPT_MS = 3_600_000;

const read = (key) => JSON.parse(localStorage.getItem(key));

function writeOnce(key, facts) {
  if (!read(key)) localStorage.setItem(key, JSON.stringify({ at: Date.now(), ...facts }));
  return read(key);
}

export const isFirstVisit = () => !read(VISITED);
export const noteVisit = () => writeOnce(VISITED);
/** `{ at, subject }`, as they were when any tab first drew the reply. */
export const firstSight = (name, subject) => writeOnce(SEEN + name, { subject });
export const isGone = (name) => read(GONE + name) !== null;
export const noteGone = (name) => writeOnce(GONE + name);
export const onGoneElsewhere = (step) => addEventListener("storage", ({ key, newValue }) => key?.startsWith(GONE) && newValue && step());

/** Recent facts stay, since another tab may know of replies that this one has yet to hear of. */
export function forgetAllBut(names) {
  const wanted = new Set(names.flatMap((name) => [SEEN + name, GONE + name]));
  const spare = Object.keys(localStorage).filter((key) => (key.startsWith(SEEN) || key.startsWith(GONE)) && !wanted.has(key));
  for (const key of spare) if (Date.now() - read(key)?.at > KEPT_MS) localStorage.removeItem(key);
}
