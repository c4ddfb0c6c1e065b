// Typed and spoken commands.
import { newKey, post } from "./api.js";
import { showProblem } from "./controls.js";
import { byId } from "./dom.js";
import { draftOf, hasDraft, keepWords, setDraft } from "./draft.js";
import { icon } from "./icons.js";
import { redraw } from "./live.js";

const LONGEST_RECORDING_MS = 590_000;
const DRAFT = "command";
const UNDER_WAY = "saying:";

export function commandBar(makeRoom, onRecording) {
  const [form, box, microphone, discard] = ["command-form", "command", "microphone", "discard"].map(byId);
  const invitation = box.placeholder;
  let recorder = null;
  let awaited = 0;

  function showState() {
    const isRecording = recorder?.state === "recording";
    microphone.ariaPressed = String(isRecording);
    discard.hidden = !isRecording;
    form.classList.toggle("thinking", awaited > 0);
    box.placeholder = isRecording ? "Listening. Press again to send." : awaited ? "Working on it…" : invitation;
  }

  /** The bar stays free meanwhile: a slow command must not hold up "status". */
  async function send(body, key) {
    makeRoom();
    showProblem("");
    awaited += 1;
    showState();
    try {
      const exchange = await post("/say", body, key);
      if (!exchange.answered) showProblem(exchange.reply);
      return true;
    } catch (error) {
      showProblem(error.message);
      return error.code === "already_done";
    } finally {
      awaited -= 1;
      showState();
    }
  }

  async function sendTyped(event) {
    event.preventDefault();
    if (!hasDraft(DRAFT)) return;
    const { text, key } = draftOf(DRAFT);
    sessionStorage.setItem(UNDER_WAY + key, text);
    setDraft(DRAFT, "");
    if (await send({ text }, key)) sessionStorage.removeItem(UNDER_WAY + key);
    else handBack(UNDER_WAY + key);
  }

  /** With the key that it had, so that sending it again cannot do it twice. */
  function handBack(slot) {
    const [key, text] = [slot.slice(UNDER_WAY.length), sessionStorage.getItem(slot)];
    setDraft(hasDraft(DRAFT) ? `unsent:${key}` : DRAFT, text, "A command that got no answer", key);
    sessionStorage.removeItem(slot);
    redraw();
  }

  async function record() {
    if (!navigator.mediaDevices) throw new Error("Browsers allow the microphone only over HTTPS or on localhost.");
    onRecording();
    const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
    const timer = setTimeout(() => recorder.stop(), LONGEST_RECORDING_MS);
    recorder = new MediaRecorder(stream, { audioBitsPerSecond: 48_000 });
    recorder.ondataavailable = ({ data }) => send(data, newKey());
    recorder.onstop = () => {
      clearTimeout(timer);
      for (const track of stream.getTracks()) track.stop();
      recorder = null;
      showState();
    };
    recorder.start();
    showState();
  }

  function toggleRecording() {
    if (recorder) return recorder.stop?.();
    recorder = { state: "opening" };
    return record().catch((error) => {
      recorder = null;
      showProblem(`The microphone did not start. ${error.message}`);
    });
  }

  function discardRecording() {
    if (recorder?.state !== "recording") return;
    recorder.ondataavailable = null;
    recorder.stop();
  }

  keepWords(box, DRAFT);
  Object.keys(sessionStorage).filter((slot) => slot.startsWith(UNDER_WAY)).forEach(handBack);
  // So that whatever takes the focus is scrolled clear of the bar and its replies.
  const dock = form.parentElement;
  new ResizeObserver(() => document.documentElement.style.setProperty("--dock", `${dock.offsetHeight}px`)).observe(dock);
  byId("send").append(icon("send"));
  microphone.append(icon("microphone"));
  form.addEventListener("submit", sendTyped);
  microphone.addEventListener("click", toggleRecording);
  discard.addEventListener("click", discardRecording);
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") discardRecording();
    if (event.key !== "/" || event.target.closest("input, textarea, select, dialog")) return;
    event.preventDefault();
    box.focus();
  });
}
