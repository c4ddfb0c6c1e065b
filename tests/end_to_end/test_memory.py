from itertools import count

from core.encoder import download_encoder
from tests.rig.glm import Answer
from tests.rig.hub import FakeHub
from tests.rig.waiting import wait_for


def test_the_encoder_comes_on_first_need_and_no_teammate_waits_for_it(rig, glm):
    download_encoder()
    project = rig.add_project("zephyr")
    for fact in ("Passwords are hashed with argon2id.", "The login page is cached."):
        rig.cli("memory", "write", "researcher", "semantic", fact, cwd=project)
    numbers = count()

    def recalled():
        task = f"q{next(numbers)}: how are login credentials protected"
        glm.script(task, Answer(f"Answer to {task}."))
        rig.phone.ask(f"/teammate researcher zephyr {task}", f"Answer to {task}")
        return glm.asked(task)[0].system

    def encoder_requests():
        return [path for path in hub.requests if "MiniLM" in path]

    with FakeHub() as hub:
        hub.refusing = True
        rig.start(**glm.settings, HF_ENDPOINT=hub.url, HF_HUB_OFFLINE=None, HF_HOME=rig.folder / "hub")
        by_words = recalled()
        assert "login page" in by_words and "argon2id" not in by_words
        wait_for(lambda: "words alone" in rig.log, "the warning")
        asked = len(encoder_requests())
        wait_for(lambda: recalled() and len(encoder_requests()) > asked, "another try")

        hub.answering.clear()
        assert "login page" in recalled()

        hub.refusing = False
        hub.answering.set()
        wait_for(lambda: "argon2id" in recalled(), "recall by meaning")
    assert not rig.heavy_libraries()
    assert rig.log.count("words alone") == 1
    assert "Traceback" not in rig.log
