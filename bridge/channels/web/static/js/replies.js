// What crewcall says, above the command bar.
import { post } from "./api.js";
import { steadily } from "./clicks.js";
import { button } from "./controls.js";
import { byId, el, keyedList, onChange } from "./dom.js";
import { icon } from "./icons.js";
import { prose } from "./text.js";

const MOST_SHOWN = 4;
const PASSING_MS = 6000;
const SHOWN_ELSEWHERE = /^(request|trust|progress|plan|task|patch):/;

export function repliesPanel(speak) {
  const panel = byId("replies");
  // By time as well as id, so that a service with a fresh database is not taken for one already read.
  const identity = (reply) => `${reply.id}@${reply.at}`;
  const dismissed = new Set(JSON.parse(localStorage.getItem("dismissed")) ?? []);
  const show = keyedList(panel, identity, bubble);
  let replies = null;

  function dismiss(...gone) {
    for (const reply of gone) dismissed.add(identity(reply));
    localStorage.setItem("dismissed", JSON.stringify([...dismissed].slice(-100)));
    steadily(draw);
  }

  function draw() {
    const shown = replies.filter((reply) => !dismissed.has(identity(reply))).slice(-MOST_SHOWN);
    show(shown);
  }

  function bubble(first) {
    const body = el("div.bubble-body");
    const close = el("button.round.quiet", { "aria-label": "Dismiss", onclick: () => dismiss(first) }, icon("close"));
    const node = el("div.bubble", {}, body, close);
    const isPassing = !(first.said || first.detail || first.buttons.length || document.hidden);
    if (isPassing) setTimeout(dismiss, PASSING_MS, first);
    requestAnimationFrame(() => panel.scrollTo(0, node.offsetTop));
    return { node, update: onChange((reply) => body.replaceChildren(...content(reply))) };
  }

  return {
    /** A new command makes room, but leaves a question for it to answer, and bad news until it is dismissed. */
    makeRoom: () => replies && dismiss(...replies.filter((reply) => reply.said && !reply.buttons.length)),
    update(overview) {
      const known = replies && new Set(replies.map(identity));
      // An answer to a card's prompt is on the card.
      const isNews = (reply) => !SHOWN_ELSEWHERE.test(reply.card ?? "") && (reply.said || !reply.is_agents_answer);
      replies = overview.replies.filter(isNews);
      for (const reply of replies) if (reply.spoken && known && !known.has(identity(reply))) speak(reply);
      draw();
    },
  };
}

function content(reply) {
  const tap = ({ label, token }) => button(label, "", () => post("/taps", { token }));
  // A confirmation quotes a command as plain text, and its backticks and stars matter.
  const words = reply.form === "markdown" ? prose(reply.detail) : [reply.detail];
  const detail = el(reply.form === "code" ? "pre" : "div.prose", {}, ...words);
  return [
    reply.said && el("p.muted.said", {}, `${reply.spoken ? "Heard" : "You"}: “${reply.said}”`),
    el("p.headline", {}, reply.headline),
    reply.detail && detail,
    reply.file && el("a", { href: `/api/replies/${reply.id}/file`, download: reply.file }, reply.file),
    reply.footer && el("p.muted", {}, reply.footer),
    reply.buttons.length && el("div.actions", {}, ...reply.buttons.map(tap)),
  ].filter(Boolean);
}
