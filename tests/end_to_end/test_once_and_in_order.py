import re
import time

from tests.rig.glm import Answer, Refusal, tool_call
from tests.rig.phone import Phone
from tests.rig.rig import USER_ID
from tests.rig.waiting import wait_for

SAM, GROUP = 77, -1001234567890
USED = "That button has been used already."


def at_once(rig, *messages):
    rig.phone.catch_up()
    with rig.telegram.lock:
        for words in messages:
            rig.phone.say(words)


def prompts(rig):
    return [prompt.prompt.strip() for prompt in rig.model.prompts]


def test_a_button_that_acts_is_spent_by_its_first_tap_in_any_chat_and_one_that_looks_is_not(rig, glm):
    pat, sam = rig.phone, Phone(rig.telegram, SAM, "Sam")
    rig.add_project("billing-api")
    rig.start(**glm.settings, TELEGRAM_ALLOWED_USERS=f"{USER_ID},{SAM}")
    rig.agent()

    rig.cli("say", "tell Alex MOCK_ERROR 529")
    pats, sams = (phone.expect("overloaded") for phone in (pat, sam))
    with rig.telegram.lock:
        pat.tap(pats, "Try again", wait=False)
        pat.tap(pats, "Try again", wait=False)
    assert sam.tap(sams, "Try again") == USED
    wait_for(lambda: not pats.buttons and not sams.buttons, "the button to go")
    rig.restart()
    assert pat.tap(pats, "Try again") == USED
    pat.ask("tell Alex that is all", "that is all")
    assert sum(prompt.endswith("Please continue.") for prompt in prompts(rig)) == 1

    glm.script("look", tool_call("read_file", path="README.md"), Refusal(1113))
    failed = pat.ask("/teammate reviewer billing-api look around", "failed")
    assert [pat.tap(failed, "Try again") == USED for _ in range(2)] == [False, True]
    for _ in range(2):
        pat.tap(failed, "Reasoning")
        pat.expect("I should use read_file")
    pat.expect("The reviewer in billing api: Done.")
    assert len(glm.asked("look")) == 3

    screen = pat.ask("/screen Alex", "Alex's screen")
    with rig.telegram.lock:
        for _ in range(2):
            pat.tap(screen, "Escape", wait=False)
    wait_for(lambda: [tap.toast for tap in rig.telegram.taps.values()][-1] == USED, "the second Escape to be refused")


def test_words_answer_only_a_question_that_was_put_to_their_sender(rig):
    pat, sam = (Phone(rig.telegram, user, group_id=GROUP) for user in (USER_ID, SAM))
    rig.phone = pat
    rig.add_project("billing-api")
    rig.start(TELEGRAM_ALLOWED_USERS=f"{USER_ID},{SAM}")
    rig.agent()

    colour = pat.ask("tell Alex MOCK_ASK", "Which colour?")
    sam.ask("the second one", "for someone else")
    for words in ("Green", "anything but red"):
        sam.ask(words, "for someone else", reply_to=colour)
    pat.ask("blue", "Tool finished")
    assert '="Blue"' in rig.model.prompts[-1].tool_results[-1].content

    pat.ask("talk to Alex", "You're talking to Alex")
    sam.ask("lunch is here", "Alex wasn't speaking to you")
    sam.ask("no", "nothing done")
    sam.ask("kill it", "Kill Alex?")
    sam.ask("no", "nothing done")
    pat.ask("stop talking to Alex", "no longer talking")

    question = pat.ask("kill all agents", "Kill Alex?")
    sam.ask("yes", "for someone else")
    for words in ("yes", "yes please", "no"):
        sam.ask(words, "for someone else", reply_to=question)
    sam.ask("status", "Alex is idle")
    pat.ask("yes", "Alex has ended")
    assert prompts(rig).count("lunch is here") == 0


def test_commands_given_at_once_take_effect_in_order(rig):
    phone = rig.phone
    rig.add_project("billing-api")
    rig.start(CREWCALL_MAX_AGENTS=1)

    at_once(rig, "start an agent for billing api and have it MOCK_SLOW 600", "interrupt Alex")
    phone.expect("Alex is interrupted", 60)

    at_once(rig, "kill Alex", "bring Alex back", "tell Alex to lint", "status")
    phone.expect("Scripted reply: lint", 60)
    said = [message.text for message in phone.messages][-4:]
    order = ("Alex is shutting down|Alex is idle", "Alex has ended", "Alex is ready", "lint")
    assert all(re.search(expected, text) for expected, text in zip(order, said, strict=True)), said

    phone.ask("kill Alex and bring him back", "Alex is ready", 60)
    phone.ask("bring Alex back", "Alex is already running")

    at_once(rig, "tell Alex MOCK_HOLD work", "kill Alex")
    phone.expect("Alex is in mid-task. Kill Alex?")
    at_once(rig, "yes", "start an agent for billing api", "tell Betty to test")
    phone.expect("Betty: Scripted reply: test", 60)


def test_stopping_and_starting_at_once_take_effect_in_order_across_a_crash(rig):
    phone = rig.phone
    rig.add_project("billing-api")
    rig.start()
    at_once(rig, "start", "stop", "start", "mute", "unmute")
    for expected in ("is active", "has stopped", "is active", "Pings are on again"):
        phone.expect(expected)

    phone.ask("start an agent for billing api and talk to it", "You're talking to Alex")
    phone.ask("stop talking to Alex", "no longer talking")
    phone.expect("Alex is ready", 60)
    phone.tap(phone.ask("stop then start an agent for billing api", "That ends Alex"), "Yes")
    rig.crash()
    rig.restart()
    phone.expect("The coordinator has stopped", 60)
    phone.expect("Betty is ready", 60)

    at_once(rig, "tell Betty MOCK_HOLD work", "stop")
    phone.tap(phone.expect("In mid-task: Betty"), "Yes")
    phone.ask("start", "I'll start it again once it has stopped")
    phone.catch_up()
    rig.model.release("work")
    for expected in ("Released work", "has stopped", "is active"):
        phone.expect(expected)


def test_a_yes_holds_while_less_is_at_stake_and_is_asked_for_again_when_more_is(rig):
    phone = rig.phone
    for _ in range(3):
        rig.agent()

    both = phone.ask("kill Alex and Betty", "Kill Alex and kill Betty?", date=int(time.time()) - 3600)
    phone.ask("kill Alex", "Alex has ended")
    phone.tap(both, "Yes")
    phone.expect("Betty has ended")

    everyone = phone.ask("kill all agents", "Kill Cleo?")
    phone.say("tell Cleo MOCK_HOLD work")
    rig.expect_prompt("MOCK_HOLD work")
    phone.tap(everyone, "Yes")
    again = phone.expect("Things have changed since I asked, so I did nothing. Cleo is in mid-task. Kill Cleo?")
    rig.model.release("work")
    phone.expect("Released work")
    name = rig.agent()
    phone.tap(again, "Yes")
    phone.tap(phone.expect(f"so I did nothing. That ends 2 agents. Kill Cleo and {name}?"), "No")

    at_once(rig, "kill Cleo", "stop")
    question = phone.expect("Stop the coordinator?")
    phone.expect("Cleo has ended")
    phone.tap(question, "Yes")
    assert f"Ended: {name}." in phone.expect("The coordinator has stopped").text


def test_stop_asks_about_teammates_and_offers_what_they_had_written(rig, glm):
    project, phone = rig.add_project("zephyr"), rig.phone
    rig.start(**glm.settings, CREWCALL_STOP_WAIT=0.2)
    glm.script("write", tool_call("write_file", path="NOTES.md", content="notes\n"), Answer(hold=glm.hold()))
    glm.script("ponder", Answer(hold=glm.hold()))
    phone.say("/teammate coder zephyr write the notes")
    wait_for(lambda: len(glm.asked("write")) == 2, "the coder's second step")

    question = phone.ask("stop", "That ends the coder in zephyr. Stop the coordinator?")
    phone.ask("/teammate planner zephyr ponder", "is on it")
    phone.tap(question, "Yes")
    phone.tap(phone.expect("so I did nothing. That ends 2 teammates."), "Yes")
    phone.expect("I'll wait up to 1 second for 2 teammates")
    offer = phone.expect("An unfinished patch from the coder in zephyr changes 1 file")
    phone.ask("status", "1 teammate with a patch for you")
    phone.tap(offer, "Apply")
    phone.expect("is applied")
    assert (project / "NOTES.md").read_text() == "notes\n"
    assert sum("unfinished patch" in message.text for message in phone.messages) == 1
