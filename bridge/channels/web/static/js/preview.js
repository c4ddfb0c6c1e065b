// Shows exactly what would be done, and takes a yes to that. The service refuses a yes if things have changed since.
import { steadily } from "./clicks.js";
import { actions, button } from "./controls.js";
import { el } from "./dom.js";

const CHANGED = "Things have changed since you were shown this, so nothing was done. This is how it stands now.";

export function previewPanel() {
  const node = el("section.preview", { "aria-label": "What this will do", tabindex: -1, hidden: "" });
  let opener;
  let asked = 0;

  function close() {
    asked += 1;
    if (node.contains(document.activeElement)) opener?.focus();
    steadily(() => (node.hidden = true));
  }

  /** `look()` fetches a preview, and `agree(fingerprint)` acts on it. `other(preview)` may give one more button. */
  async function ask(question, warning) {
    const { look, agree, yes, other } = question;
    if (!node.contains(document.activeElement)) opener = document.activeElement;
    close();
    const ticket = asked;
    const preview = await look();
    if (ticket !== asked) return;

    async function accept() {
      try {
        await agree(preview.fingerprint);
      } catch (error) {
        if (error.code === "preview_changed") return ask(question, CHANGED);
        // Without an answer, the same yes can be given again.
        if (error.code !== "unreachable") close();
        throw error;
      }
      return close();
    }

    const parts = [
      warning && el("p.warning", {}, warning),
      el("h3", {}, preview.headline),
      preview.detail && el("p.prose", {}, preview.detail),
      actions(preview.fingerprint && button(yes, "primary", accept), button(preview.fingerprint ? "No" : "OK", "", close), other?.(preview)),
    ];
    steadily(() => {
      node.replaceChildren(...parts.filter(Boolean));
      node.hidden = false;
    });
    // Not on Yes, where a second Enter would agree.
    node.focus();
  }

  return { node, ask, close };
}
