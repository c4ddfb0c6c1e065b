const outcome = document.getElementById("outcome");

async function signIn(code) {
  history.replaceState(null, "", location.pathname);
  if (code) {
    const headers = { "content-type": "application/json" };
    await fetch("/sign-in", { method: "POST", headers, body: JSON.stringify({ code }) });
  }
  // Also without a code: a visit that began on another site came without its cookie.
  if ((await fetch("/api/lifecycle")).ok) location.replace("/");
  else if (code) outcome.textContent = "That link has been used, or has expired.";
}

function attempt(link) {
  signIn(link.trim().split("#")[1]).catch(() => (outcome.textContent = "crewcall is not answering."));
}

addEventListener("hashchange", () => attempt(location.href));
// A page on a phone's home screen has no address bar, and may have cookies of its own.
document.getElementById("link").addEventListener("input", ({ target }) => /#[\w-]{24}/.test(target.value) && attempt(target.value));
attempt(location.href);
