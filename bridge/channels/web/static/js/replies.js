// What crewcall says, above the command bar. A reply tells of a moment, so it goes once what it names has changed.
import { post } from "./api.js";
import { steadily } from "./clicks.js";
import { button } from "./controls.js";
import { byId, el, keyedList, onChange } from "./dom.js";
import { icon } from "./icons.js";
import { firstSight, forgetAllBut, isFirstVisit, isGone, noteGone, noteVisit, onGoneElsewhere } from "./seen-replies.js";
import { prose } from "./text.js";

const MOST_SHOWN = 4;
const PASSING_MS = 6000;
const OLD_MS = 3_600_000;
const SHOWN_ELSEWHERE = /^(request|trust|progress|plan|task|patch):/;

// By time as well as id, so that a service with a fresh database is not taken for one already read.
const identity = (reply) => `${reply.id}@${reply.at}`;
const edition = (reply) => `${identity(reply)} ${reply.headline}`;
const readingMs = (reply) => Math.min(1500 + 30 * (reply.headline + reply.detail).length, 20_000);

/** What came of a card's prompt is on the card. */
function isNews(reply) {
  const isOfAPrompt = reply.is_agents_answer || reply.card?.startsWith("reaction:");
  return !SHOWN_ELSEWHERE.test(reply.card ?? "") && (reply.said || !isOfAPrompt);
}

/** The state of all that a reply's headline names outside quotes. An agent's own words, output and files stay as they are. */
function subjectOf(reply, { agents, plans, teammates, lifecycle }) {
  if (reply.is_agents_answer || reply.file || reply.form !== "plain") return "";
  const words = new Set(reply.headline.replace(/“.*?”/g, "").toLowerCase().split(/[^\p{L}]+/u));
  const names = (...some) => some.some((word) => words.has(word.toLowerCase()));
  return JSON.stringify([
    agents.filter(({ name, host = name }) => names(name, host, "agents")).map(({ id, since, out_of_reach }) => [id, since, out_of_reach]),
    names("plan", "plans") && plans.map(({ id, status }) => [id, status]),
    names("GLM", "quota", "teammate", "teammates") && teammates.map(({ id, status }) => [id, status]),
    names("coordinator") && lifecycle.status,
  ]);
}

export function repliesPanel(speak) {
  const panel = byId("replies");
  const show = keyedList(panel, edition, bubble);
  let overview, timer;
  let replies = null;
  let knownNeeds = new Set();
  let hasDrawn = false;

  function dismiss(...gone) {
    for (const reply of gone) noteGone(edition(reply));
    steadily(draw);
  }

  /** Down to the last headline, so that the replies do not cover the cards. */
  function fold(isFolded) {
    panel.classList.toggle("folded", isFolded);
  }

  function coversACard() {
    const own = panel.getBoundingClientRect();
    const overlaps = (box) => box.top < own.bottom && box.bottom > own.top && box.left < own.right && box.right > own.left;
    return [...document.querySelectorAll("main .card")].some((card) => overlaps(card.getBoundingClientRect()));
  }

  /** Replies lie over the cards only for a person who has just asked, or is reading them. */
  function place(shown) {
    const [old, needs] = [new Set(panel.children), new Set(byId("needs-list").children)];
    const wasReading = old.size > 0 && !panel.classList.contains("folded");
    const isNeeded = [...needs].some((need) => !knownNeeds.has(need));
    knownNeeds = needs;
    show(shown);
    const fresh = shown.filter((_, position) => !old.has(panel.children[position]));
    const asksBack = (reply) => reply.said && reply.is_open;
    if (!shown.length || fresh.some(asksBack) || (hasDrawn && fresh.some((reply) => reply.said))) fold(false);
    else if (isNeeded && !shown.some(asksBack)) fold(true);
    else if (fresh.length && !wasReading) {
      fold(false);
      fold(coversACard());
    }
    hasDrawn = true;
  }

  function draw() {
    const shown = replies.flatMap((reply) => {
      if (isGone(edition(reply))) return [];
      // A browser that is new has missed nothing.
      const isOld = !reply.is_open && (isFirstVisit() || Date.now() - Date.parse(reply.at) > OLD_MS);
      const subject = subjectOf(reply, overview);
      const first = firstSight(edition(reply), subject);
      const isOutdated = !reply.is_open && first.subject !== subject;
      const isSpent = isOld || (isOutdated && Date.now() - first.at > readingMs(reply));
      if (isSpent) noteGone(edition(reply));
      return isSpent ? [] : [{ ...reply, isOutdated }];
    });
    noteVisit();
    place(shown.slice(-MOST_SHOWN));
    clearTimeout(timer);
    if (shown.some((reply) => reply.isOutdated)) timer = setTimeout(steadily, 500, draw);
  }

  function bubble(first) {
    const body = el("div.bubble-body");
    const close = el("button.round.quiet", { "aria-label": "Dismiss", onclick: () => dismiss(first) }, icon("close"));
    const more = el("button.quiet.unfold", { onclick: () => steadily(() => fold(false)) }, "More");
    const node = el("div.bubble", {}, body, more, close);
    const isPassing = !(first.said || first.detail || first.buttons.length || document.hidden);
    if (isPassing) setTimeout(dismiss, PASSING_MS, first);
    requestAnimationFrame(() => {
      panel.scrollTo(0, node.offsetTop);
      // A check's verdict and a screen's prompt are at the foot.
      body.querySelector(":scope > pre.output")?.scrollTo(0, 1e9);
    });
    const fill = onChange((reply) => body.replaceChildren(...content(reply)));
    function update({ isOutdated, ...reply }) {
      node.classList.toggle("outdated", isOutdated);
      fill(reply);
    }
    return { node, update };
  }

  // A review has shown these outcomes, and a later one.
  addEventListener("superseded", ({ detail: outcomes }) => {
    const tells = (reply) => outcomes.some((one) => one.message_id === reply.message_id && Date.parse(reply.at) < Date.parse(one.at) + 1000);
    if (replies?.some(tells)) dismiss(...replies.filter((reply) => reply.message_id && tells(reply)));
  });
  // A finger on the page is looking for what lies beneath.
  const giveWay = () => panel.matches(":not(.folded, :empty)") && coversACard() && steadily(() => fold(true));
  document.querySelector("main").addEventListener("touchmove", giveWay, { passive: true });
  onGoneElsewhere(() => replies && steadily(draw));

  return {
    /** A new command makes room, but leaves a question for it to answer, and bad news until it is dismissed. */
    makeRoom: () => replies && dismiss(...replies.filter((reply) => reply.said && !reply.buttons.length)),
    update(now) {
      const known = overview && new Set(overview.replies.map(identity));
      overview = now;
      replies = now.replies.filter(isNews);
      forgetAllBut(replies.map(edition));
      // A request is shown on a card of its own, and is still said to someone who is not looking.
      const toSay = now.replies.filter((reply) => reply.spoken && (isNews(reply) || reply.is_open));
      for (const reply of toSay) if (known && !known.has(identity(reply))) speak(reply);
      draw();
    },
  };
}

function content(reply) {
  const tap = ({ label, token }) => button(label, "", () => post("/taps", { token }));
  // A confirmation quotes a command as plain text, and its backticks and stars matter.
  const words = reply.form === "markdown" ? prose(reply.detail) : [reply.detail];
  // What is to be confirmed is shown whole.
  const detail = el(reply.form !== "code" ? "div.prose" : reply.is_open ? "pre" : "pre.output", {}, ...words);
  return [
    reply.said && el("p.muted.said", {}, `${reply.spoken ? "Heard" : "You"}: “${reply.said}”`),
    el("p.headline", {}, reply.headline),
    reply.detail && detail,
    reply.file && el("a", { href: `/api/replies/${reply.id}/file`, download: reply.file }, reply.file),
    reply.footer && el("p.muted", {}, reply.footer),
    reply.buttons.length && el("div.actions", {}, ...reply.buttons.map(tap)),
  ].filter(Boolean);
}
