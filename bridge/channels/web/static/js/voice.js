// Reads replies aloud, one after another, on the page that was spoken to.

export function voice() {
  const queue = [];
  let playing = null;
  let wasSpokenTo = false;

  function playNext() {
    const reply = queue.shift();
    playing = reply && new Audio(`/api/replies/${reply.id}/voice`);
    if (!playing) return;
    playing.addEventListener("ended", playNext);
    playing.play().catch((error) => {
      if (error.name === "AbortError") return;
      speakInBrowser(reply.voiced);
      playNext();
    });
  }

  return {
    speak(reply) {
      if (wasSpokenTo) queue.push(reply);
      if (!playing) playNext();
    },
    /** Falls silent, so that the microphone does not hear crewcall. */
    hearOut() {
      wasSpokenTo = true;
      queue.length = 0;
      playing?.pause();
      playing = null;
      window.speechSynthesis?.cancel();
    },
  };
}

/** Only with a voice on this device: the others send the words to the browser's maker. */
function speakInBrowser(words) {
  const voice = window.speechSynthesis?.getVoices().find((one) => one.localService && one.lang.startsWith("en"));
  if (voice) speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { voice }));
}
