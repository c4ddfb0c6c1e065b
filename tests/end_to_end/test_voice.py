import re
import socket
from contextlib import suppress

import psutil

from tests.rig import processes
from tests.rig.phone import receipt
from tests.rig.recordings import DICTATED_NAME, SAMPLES, as_mp3, as_round_video, silence
from tests.rig.waiting import wait_for

LISTENING = 90
HEARD_PROJECTS = re.compile(r"“[^”]*projects[^”]*”\n.*billing api", re.IGNORECASE)


def voice_notes(phone):
    return [message for message in phone.messages if message.kind == "voice"]


def test_recordings_of_every_kind_are_heard_in_their_turn_and_answered_aloud(rig):
    phone, telegram = rig.phone, rig.telegram
    rig.start(CREWCALL_VOICE_REPLIES="spoken", CREWCALL_PRELOAD_SPEECH="true")
    rig.agent()
    (rig.projects / "billing-api" / "paths.py").write_text("import platformdirs\n")

    phone.send_voice(SAMPLES / "kill-alex.ogg")
    question = phone.expect("Kill Alex?", LISTENING)
    (aloud,) = wait_for(lambda: voice_notes(phone), "a voice note", LISTENING)
    assert aloud.id > question.id
    assert aloud.file.startswith(b"OggS")
    phone.ask("no", "nothing done", reply_to=aloud)

    refusal = telegram.fail_next("sendVoice", 400, "Bad Request: VOICE_MESSAGES_FORBIDDEN")
    telegram.drop_next("download")
    phone.send_audio(as_mp3("projects.ogg"))
    phone.expect(HEARD_PROJECTS, LISTENING)
    wait_for(lambda: refusal.hits, "the voice note to be refused", LISTENING)
    assert voice_notes(phone) == [aloud]

    # The download fails until the test lets it through, which holds the note for as long as need be.
    held = telegram.drop_next("download", times=float("inf"))
    phone.send_voice(SAMPLES / "tell-alex.ogg")
    phone.say("tell Alex to lint")
    phone.ask("status", "Alex is idle")
    assert "no longer open" in phone.tap(question, "Yes")
    assert not rig.model.prompts
    held.cancel()
    phone.expect(receipt("Alex"), LISTENING)
    rig.expect_prompt("lint")
    assert "run the tests" in rig.model.prompts[0].texts[0].lower()

    phone.send_voice(DICTATED_NAME)
    wait_for(lambda: "platformdirs" in " ".join(rig.heard()), "a name from the project's code", LISTENING)


def workers(rig):
    def is_worker(process):
        with suppress(psutil.Error):
            return "core.model_worker" in process.cmdline()

    return list(filter(is_worker, processes.family(rig.service.pid)))


def test_one_worker_hears_and_speaks_rests_and_loses_no_note_when_it_dies(rig):
    phone = rig.phone
    rig.add_project("billing-api")
    rig.start(CREWCALL_VOICE_REPLIES="spoken", CREWCALL_SPEECH_IDLE_SECONDS=2, ANTHROPIC_API_KEY="sk-not-for-a-model")
    phone.send_voice(SAMPLES / "projects.ogg")
    (first,) = wait_for(lambda: workers(rig), "the worker")
    assert not {rig.telegram.token, "sk-not-for-a-model"} & set(first.environ().values())
    first.kill()
    phone.expect(HEARD_PROJECTS, LISTENING)
    wait_for(lambda: voice_notes(phone), "a voice note", LISTENING)
    wait_for(lambda: not workers(rig), "the worker to go")
    assert not rig.heavy_libraries()

    rig.telegram.drop_next("download", times=float("inf"))
    phone.send_voice(SAMPLES / "projects.ogg")
    (warming,) = wait_for(lambda: workers(rig), "the worker to start before the note is downloaded")
    rig.crash()
    wait_for(lambda: not processes.is_alive(warming), "the worker to end with the service")
    assert "Traceback" not in rig.log


def test_odd_recordings_get_plain_answers_and_the_text_stands_without_a_voice(rig):
    phone = rig.phone
    rig.add_project("billing-api")
    rig.start(CREWCALL_VOICE_REPLIES="always", CREWCALL_VOICE=rig.folder / "missing.onnx")
    phone.ask("projects", "billing api")
    wait_for(lambda: "missing.onnx" in rig.log, "a try to speak in answer to typing", LISTENING)

    phone.send_video_note(as_round_video("projects.ogg"))
    phone.expect(HEARD_PROJECTS, LISTENING)
    for recording, claims, answer in [
        (silence(3), {}, "I caught nothing"),
        (b"OggS" + bytes(500), {}, "could not play that audio"),
        (silence(3), {"duration": 3600}, "too long"),
        (silence(700, rate=8000), {}, "longer than 10 minutes"),
        (bytes(21 * 2**20), {"file_size": None}, "over 20 MB"),
    ]:
        phone.send_voice(recording, **claims)
        phone.expect(answer, LISTENING)
    assert not voice_notes(phone)
    assert "Traceback" not in rig.log


def test_text_works_while_the_model_downloads_and_after_that_has_failed(rig):
    phone = rig.phone
    with socket.create_server(("127.0.0.1", 0)) as silent_hub:
        silent_hub.settimeout(LISTENING)
        rig.start(
            CREWCALL_PRELOAD_SPEECH="true",
            CREWCALL_WHISPER_MODEL="example/whisper",
            HF_ENDPOINT=f"http://127.0.0.1:{silent_hub.getsockname()[1]}",
            HF_HOME=rig.folder / "hub",
            HF_HUB_OFFLINE=None,
        )
        with silent_hub.accept()[0]:
            phone.send_voice(SAMPLES / "status.ogg")
            phone.ask("projects", "no projects")
            assert rig.stop() == 0

    rig.restart(HF_HUB_OFFLINE=1)
    phone.expect("CREWCALL_WHISPER_MODEL", LISTENING)
    phone.ask("projects", "no projects")
