import json

from bridge.demo.script import Reply, tool
from tests.rig.waiting import wait_for


def test_a_change_is_reviewed_commented_on_and_undone_and_the_agent_hears_of_it(rig):
    phone, project = rig.phone, rig.add_project("zephyr")
    (project / "notes.txt").write_text("mine\n")
    rig.start(CREWCALL_PERMISSION_MODE="acceptEdits")
    rig.agent("zephyr")
    written = json.dumps({"file_path": str(project / "login.py"), "content": "if a < b:\n    pass\n"})
    phone.ask(f"tell Alex MOCK_TOOL Write {written}", "Tool finished")

    review = phone.ask("what has Alex changed", "2 files changed where Alex works")
    assert "login.py +2 −0 (new)\nnotes.txt +1 −0 (new, not from Alex's turns)" in review.text
    phone.tap(review, "login.py")
    diff = phone.expect("+if a < b:")
    phone.ask("why the pass?", "Scripted reply", reply_to=diff)
    assert rig.heard()[-1] == f"About the changes to {project}/login.py:\n\nwhy the pass?"

    (project / "notes.txt").write_text("mine\nand more\n")
    # As with a real model, the service hears of the turn before its first tool runs.
    removal = Reply([tool("Bash", {"command": "rm notes.txt README.md"})], hold="thinking")
    rig.model.reply_with(lambda prompt: removal if prompt.prompt.startswith("tidy up") else None)
    rig.type_at_desk("Alex", "tidy up")
    wait_for(lambda: "is idle" not in phone.ask("how is Alex doing", "Alex").text, "its start")
    rig.model.release("thinking")
    wait_for(lambda: rig.screen("Alex").count("Tool finished") == 2, "the desk's turn")
    wait_for(lambda: "is idle" in phone.ask("how is Alex doing", "Alex").text, "its end")
    assert not (project / "notes.txt").exists()
    phone.ask("roll back what Alex just did", "Undo Alex's last turn in README.md and notes.txt?")
    requests = []
    rig.model.reply_with(lambda prompt: requests.append(json.dumps(prompt.body)))
    phone.ask("yes", "Undone: README.md and notes.txt are as before Alex's turn.")
    assert (project / "notes.txt").read_text() == "mine\nand more\n"
    assert rig.git(project, "status", "--porcelain") == "?? login.py\n?? notes.txt\n"

    phone.ask("tell Alex try again", "Scripted reply: try again")
    assert all("try again" in request for request in requests)
    assert any("reverted the changes of your turn" in request for request in requests)
    assert "Alex (zephyr)" in phone.ask("what's not merged yet", "the work of Alex").text
