"""The link to a host drops, hangs and comes back, and the host reboots."""

from tests.rig.faults.run import fault_run
from tests.rig.rig import READY, START_UP_SECONDS
from tests.rig.waiting import wait_for


def said(rig, words):
    return sum(words in message.text for message in rig.phone.messages)


def test_all_that_waits_for_a_lost_host_arrives_once_and_a_reboot_is_told_apart(rig):
    build, phone = rig.add_host("build", "zephyr"), rig.phone
    alex = rig.agent("zephyr", host="build")
    request = phone.ask(f"/tell {alex} MOCK_BASH echo ran | tee -a log.txt", "wants to run")

    build.link.cut()
    phone.expect(f"build is out of reach, with {alex} on it.", 60)
    assert "was asking to" in phone.ask("status", f"{alex} is out of reach.").text
    phone.tap(request, "Allow")
    phone.expect("I'm holding your answer")
    phone.ask(f"/tell {alex} first words", "I'm holding your message")
    phone.ask(f"/screen {alex}", "build")
    rig.crash()
    rig.start()
    phone.ask(f"/tell {alex} second words", "behind your earlier")
    assert f"{alex} out of reach." in phone.ask("catch me up", "Nobody needs you").text

    build.link.mend()
    phone.expect("build is back.", 60)
    phone.expect("Scripted reply: second words")
    assert [words for words in rig.heard() if "words" in words] == ["first words", "second words"]
    assert build.read("projects/zephyr/log.txt") == "ran\n"

    rig.stop()
    build.reboot()
    rig.start()
    rebooted = phone.expect(f"build has rebooted, which ended {alex}.", 60)
    rig.stop()
    build.link.freeze()
    rig.start()
    phone.tap(rebooted, "Resume")
    phone.expect(f"{alex} will start when it is back.")
    build.link.mend()
    phone.expect("with the conversation as it was", START_UP_SECONDS)

    build.link.cut()
    phone.ask("stop the coordinator", f"ends {alex}")
    phone.ask("yes", f"I could not end {alex}")
    assert build.runs("claude")
    build.link.mend()
    phone.expect(f"{alex} has ended, now that build is back.", 60)
    wait_for(lambda: not build.runs("claude"), "the agent to be gone")

    assert [said(rig, words) for words in ("holding your answer", "holding your message", "rebooted")] == [1, 1, 1]
    assert not said(rig, "died") and not said(rig, "not sure") and "Traceback" not in rig.log
    assert len([message for message in phone.messages if READY.search(message.text)]) == 2


def test_a_hung_host_holds_up_no_other_and_what_it_did_meanwhile_is_told_once(rig):
    build, phone = rig.add_host("build", "zephyr"), rig.phone
    alex, betty = rig.agent("zephyr", host="build"), rig.agent()
    phone.ask(f"/tell {alex} MOCK_BASH until [ -e go ]; do sleep 0.1; done; touch done", "wants to run")
    phone.ask(f"approve {alex}", "Allowed")
    # A first prompt is slow, and the next must get through before the link is given up.
    phone.ask(f"/tell {betty} hello", "Scripted reply: hello")

    build.link.freeze()
    for words in (f"merge {alex}", f"/tell {betty} words from here", f"/tell {alex} words for there"):
        phone.say(words)
    rig.expect_prompt("words from here")
    assert not said(rig, "build is not answering")
    build.write("projects/zephyr/go", "")
    wait_for(lambda: build.exists("projects/zephyr/done"), "the agent to work on")
    phone.expect("build is not answering", 60)
    phone.expect("I'm holding your message", 60)

    build.link.mend()
    finished, answered = phone.expect("Tool finished", 60), phone.expect("Scripted reply: words for there", 60)
    assert finished.id <= answered.id
    assert said(rig, "Tool finished") == rig.heard().count("words for there") == 1


def test_an_answer_that_went_into_a_frozen_link_reaches_codex_once_it_is_back(rig):
    build, phone = rig.make_host(), rig.phone
    build.add_kind("codex", rig.model).trust(build.add_project("zephyr"))
    assert rig.cli("host", "add", "build", build.destination, "--root", str(build.projects)).returncode == 0
    alex = rig.agent("zephyr", "codex", "build")
    request = phone.ask(f"/tell {alex} MOCK_BASH echo ran | tee -a log.txt", "wants to run")

    build.link.freeze()
    phone.tap(request, "Allow", wait=False)
    phone.say(f"/tell {alex} later words")
    phone.expect("I'm holding your answer")
    build.link.mend()
    phone.expect("Scripted reply: later words")
    assert build.read("projects/zephyr/log.txt") == "ran\n"
    assert not said(rig, "no sign") and not said(rig, "not responding")


def test_a_short_fault_run_over_hosts_loses_and_repeats_nothing(rig):
    outcome = fault_run(rig, messages=20, seed=3, hosts=2)
    assert {name: cases for name, cases in outcome.violations.items() if cases} == {}
    assert any(name.startswith("link: ") for name in outcome.figures)
    assert outcome.figures["reached the model"] > 10
