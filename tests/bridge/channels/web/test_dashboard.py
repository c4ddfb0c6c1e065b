import json
import re
from datetime import datetime
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.rig.recordings import SAMPLES
from tests.rig.waiting import wait_for
from tests.rig.web import HTTP_ON, LINK, Api, chromium, fake_microphone, refusal

ZONE = ZoneInfo("Asia/Kathmandu")
MARKUP = "<img src=x onerror=alert(1)>"
# Sets `hasSpoken` once the microphone has carried sound and then fallen silent.
LISTEN_IN = """() => {
  window.MediaRecorder = class extends MediaRecorder {
    start() {
      super.start();
      const context = new AudioContext(), samples = new Float32Array(32768);
      const analyser = new AnalyserNode(context, { fftSize: samples.length });
      context.createMediaStreamSource(this.stream).connect(analyser);
      let wasLoud = false;
      const timer = setInterval(() => {
        analyser.getFloatTimeDomainData(samples);
        const isLoud = samples.some((sample) => sample > 0.05);
        window.hasSpoken = wasLoud && !isLoud;
        wasLoud = isLoud;
        if (window.hasSpoken) clearInterval(timer), context.close();
      }, 50);
    }
  };
}"""


def test_an_agent_from_start_to_kill_in_a_real_browser(rig):
    with chromium(*fake_microphone("kill-alex.ogg", rig.folder)) as browser:
        rig.add_project("zephyr")
        project = rig.add_project("billing-api")
        rig.start(**HTTP_ON, CREWCALL_PRELOAD_SPEECH="true", CREWCALL_TIMEZONE=ZONE.key)
        api, page, faults = Api(rig), browser.new_page(), []
        page.set_default_timeout(60_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.goto(LINK.search(rig.log)[1])
        expect(page.get_by_text("No agents yet")).to_be_visible()

        page.get_by_label("Project").select_option(label="billing-api")
        page.get_by_role("button", name="New Agent").click()
        card, replies = page.get_by_role("article", name="Alex", exact=True), page.get_by_role("log")
        expect(card).to_contain_text(re.compile("billing-api.*Idle"))
        box = card.get_by_role("textbox")
        box.fill("MOCK_BASH touch made.txt")
        box.press("Enter")
        expect(box).to_have_value("")
        box.press_sequentially("half a thought")

        request = page.get_by_role("article", name="Alex wants to run a command")
        expect(request).to_contain_text("touch made.txt")
        expect(box).to_be_focused()
        on_the_phone = rig.phone.expect("Alex wants to run a command")
        request.get_by_role("button", name="Allow", exact=True).click()
        expect(card).to_contain_text(re.compile("Idle.*Tool finished"))
        expect(box).to_have_value("half a thought")
        rig.phone.expect("Allowed.")

        box.fill(f"MOCK_TOKENS 90000 MOCK_SAY {json.dumps(MARKUP)}")
        box.press("Enter")
        expect(card.get_by_text(MARKUP, exact=True)).to_be_visible()
        card.get_by_role("button", name="Check context").click()
        expect(card).to_contain_text(re.compile(r"\d+% used · \d+k remaining"))
        card.get_by_role("button", name="Open").click()
        said_at = datetime.fromisoformat(api.read("/agents/1/turns")[0]["timestamp"])
        expect(page.get_by_text("You · ").first).to_contain_text(f":{said_at.astimezone(ZONE):%M}")
        for tab, shown in {"Conversation": MARKUP, "Screen": "[ctx: ", "Review": "made.txt"}.items():
            page.get_by_role("tab", name=tab).click()
            expect(page.get_by_role("tabpanel", name=tab)).to_contain_text(shown)
        page.keyboard.press("Escape")
        assert (project / "made.txt").exists() and not page.locator("main img, dialog img").count()

        tag = next(folder.name for folder in (rig.home / "run").iterdir() if (folder / "settings.json").exists())
        assert refusal(api.get("/api/agents", headers={"authorization": f"Bearer {tag}"})) == (401, "unauthorized")
        assert not [file for file in (rig.home / "run").rglob("*") if file.is_file() and api.token in file.read_text()]

        page.evaluate(LISTEN_IN)
        microphone = page.get_by_role("button", name="Speak a command")
        microphone.click()
        wait_for(lambda: page.evaluate("() => window.hasSpoken"), "the microphone to fall silent", 60)
        with page.expect_response(re.compile("/voice$")) as voice:
            microphone.click()
        expect(replies).to_contain_text(re.compile(r"Heard: “Kill Alex.*Kill Alex\?", re.IGNORECASE))
        assert (voice.value.status, voice.value.headers["content-type"]) == (200, "audio/ogg")
        replies.get_by_role("button", name="No").click()
        expect(replies).to_contain_text("nothing done")
        by_shortcut = api.post("/api/say", files={"audio": (SAMPLES / "context-alex.ogg").read_bytes()})
        assert "Alex has used" in by_shortcut.json()["reply"]
        assert not list((rig.home / "recordings").iterdir())

        box.fill("unsent")
        rig.stop()
        expect(page.get_by_text("Lost the service")).to_be_visible()
        rig.restart(CREWCALL_PORT=api.base_url.port, CREWCALL_PRELOAD_SPEECH="false")
        expect(page.get_by_text("Lost the service")).to_be_hidden()
        card.get_by_role("button", name="Kill").click()
        expect(card).to_contain_text("Ended")
        expect(box).to_have_value("unsent")
        expect(page.get_by_role("button", name="Resume Alex")).to_be_visible()
        assert [message.id for message in rig.phone.messages] == [on_the_phone.id]
        assert not faults and "Traceback" not in rig.log
