// Calls to the service. None acts twice, however often it is tried after a lost answer.

export class Refusal extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

const READING_MS = 60_000;
// What a proxy or a tunnel answers when the service does not.
const GATEWAY_FAILURES = [502, 503, 504];

export const connection = { isUp: true };
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Without a `key`, a call that got no answer is given its old one when it is made again, even after a reload. */
export async function call(method, path, body, key) {
  if (method === "GET") return request(method, path, body);
  if (!connection.isUp) {
    await get("/lifecycle").catch(() => {
      throw new Refusal("unreachable", "The service is out of reach, so nothing was sent.");
    });
  }
  if (key || body instanceof Blob) return request(method, path, body, key ?? newKey());
  const slot = `unanswered:${method} ${path} ${JSON.stringify(body)?.slice(0, 2000)}`;
  if (!sessionStorage.getItem(slot)) sessionStorage.setItem(slot, newKey());
  try {
    const answer = await request(method, path, body, sessionStorage.getItem(slot));
    sessionStorage.removeItem(slot);
    return answer;
  } catch (error) {
    if (error.code !== "unreachable") sessionStorage.removeItem(slot);
    throw error;
  }
}

async function request(method, path, body, key, read = (answer) => answer) {
  const isRaw = body instanceof Blob || body instanceof FormData;
  const headers = body instanceof FormData ? {} : { "content-type": isRaw ? "application/octet-stream" : "application/json" };
  if (key) headers["idempotency-key"] = key;
  const signal = key ? null : AbortSignal.timeout(READING_MS);
  // A recording is not kept, so what is said again is a new command.
  const advice = body instanceof Blob ? "Look at the replies before you say it again" : "Trying again will not do it twice";
  const doubt = key ? `, so I'm not sure that arrived. ${advice}` : "";
  const silence = new Refusal("unreachable", `The service did not answer${doubt}.`);
  let response, text;
  try {
    // Through the browser's cache, a call would wait behind another tab's call for the same address.
    response = await fetch(`/api${path}`, { method, headers, signal, cache: "no-store", body: isRaw ? body : JSON.stringify(body) });
    text = await response.text();
  } catch {
    throw silence;
  }
  const answer = text && response.headers.get("content-type") === "application/json" ? JSON.parse(text) : null;
  if (response.ok) return read(answer, response.headers);
  if (response.status === 401) location.replace("/sign-in");
  if (answer?.code === "already_done") throw new Refusal(answer.code, "That had already arrived, so it was not done again.");
  if (answer?.code) throw new Refusal(answer.code, answer.message);
  throw GATEWAY_FAILURES.includes(response.status) ? silence : new Refusal("broken", `The service answered ${response.status}.`);
}

export const get = (path) => call("GET", path);
/** `{ items, missing }`, where `missing` names the hosts that could not be asked. */
export const getList = (path) =>
  request("GET", path, undefined, null, (items, headers) => ({ items, missing: headers.get("crewcall-missing-hosts") }));
export const post = (path, body, key) => call("POST", path, body, key);
