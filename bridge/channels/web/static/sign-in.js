const outcome = document.getElementById("outcome");

async function signIn() {
  const code = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  if (code) {
    const headers = { "content-type": "application/json" };
    await fetch("/sign-in", { method: "POST", headers, body: JSON.stringify({ code }) });
  }
  // Also without a code: a visit that began on another site came without its cookie.
  if ((await fetch("/api/lifecycle")).ok) location.replace("/");
  else if (code) outcome.textContent = "That link has been used, or has expired.";
}

function attempt() {
  signIn().catch(() => (outcome.textContent = "crewcall is not answering."));
}

addEventListener("hashchange", attempt);
attempt();
