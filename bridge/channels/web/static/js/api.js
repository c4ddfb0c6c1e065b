export class Refusal extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export async function call(method, path, body, key) {
  const isAudio = body instanceof Blob;
  const headers = { "content-type": isAudio ? "application/octet-stream" : "application/json" };
  if (key) headers["idempotency-key"] = key;
  let response;
  try {
    response = await fetch(`/api${path}`, { method, headers, body: isAudio ? body : JSON.stringify(body) });
  } catch {
    throw new Refusal("unreachable", "The service did not answer, so I'm not sure that arrived.");
  }
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  if (response.status === 401) location.replace("/sign-in");
  throw new Refusal(answer?.code ?? "unreachable", answer?.message ?? `The service answered ${response.status}.`);
}

export const get = (path) => call("GET", path);
export const post = (path, body, key) => call("POST", path, body, key);
