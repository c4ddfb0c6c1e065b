import time

from tests.rig.phone import receipt
from tests.rig.waiting import wait_for


def prompts_by_session(rig):
    sessions = {}
    for prompt in rig.model.prompts:
        sessions.setdefault(prompt.session_id, []).extend(text.strip() for text in prompt.texts)
    return list(sessions.values())


def test_focus_and_replies_reach_the_right_one_of_three_agents(rig):
    phone = rig.phone
    for project in ("billing-api", "zephyr", "dotfiles"):
        name = rig.agent(project)
        phone.ask(f"tell {name} hello {name}", "Scripted reply")
    older = next(message for message in phone.messages if message.text.endswith("hello Betty"))

    phone.ask("talk to Betty", "You're talking to Betty")
    dictated = ["kill the dev server", "start the migration", "go ahead", "yes", "/etc/hosts is wrong"]
    for words in dictated:
        phone.ask(words, "Betty: Scripted reply")
    phone.ask("status", "Alex, Betty and Cleo are idle")
    phone.ask("/projects", "3 projects")
    latest = phone.ask("tell Cleo to rebase", "Cleo: Scripted reply")
    phone.ask("kill Betty", "Cleo: Scripted reply", reply_to=latest)
    phone.ask("kill Alex", "Alex has ended")
    phone.ask("stop talking to Betty", "no longer talking to Betty")

    offer = phone.ask("the widget looks purple", "I didn't understand")
    phone.ask("do that one", "Betty: Scripted reply", reply_to=older)
    latest = phone.messages[-1]
    phone.ask("why this", "Betty: Scripted reply", reply_to=latest, quote="Scripted reply")
    phone.catch_up()
    phone.tap(offer, "Send to Cleo")
    phone.expect("Cleo: Scripted reply: the widget looks purple")
    assert phone.tap(offer, "Send to Betty") == "That question is no longer open."

    quoting = ["> Betty: Scripted reply: hello Betty\n\ndo that one", "> Scripted reply\n\nwhy this"]
    assert prompts_by_session(rig) == [
        ["hello Alex"],
        ["hello Betty", *dictated, *quoting],
        ["hello Cleo", "rebase", "kill Betty", "the widget looks purple"],
    ]


def test_follow_ups_go_to_whoever_has_just_spoken_and_a_stray_yes_never_waits(rig):
    phone = rig.phone
    rig.agent()
    rig.agent("zephyr")
    phone.ask('tell Alex MOCK_SAY "It is the index. Should I go ahead?"', "Should I go ahead?")
    phone.ask("yes, do it", "Alex: Scripted reply: yes, do it")
    assert phone.expect(receipt("Alex")).silent
    phone.ask("tell Betty hello", "Betty: Scripted reply")
    phone.ask("use Postgres, and don't kill the server", "Betty: Scripted reply: use Postgres")

    phone.ask("status", "idle")
    phone.ask("why is it purple?", "Send it to Betty?")
    phone.ask("no, to Alex", "Alex: Scripted reply: why is it purple?")

    for name in ("Alex", "Betty"):
        phone.say(f"tell {name} MOCK_HOLD both")
    wait_for(lambda: rig.heard().count("MOCK_HOLD both") == 2, "both turns")
    phone.ask("tell Betty yes", "Betty is busy and has no question open")
    rig.model.release("both")
    phone.expect("Released both")
    phone.expect("Released both")
    phone.ask("the second option", "have just spoken. Who is that for?")
    phone.ask("Betty", "Betty: Scripted reply: the second option")

    phone.say("why?", date=int(time.time()) + 2 * 3600 + 5)
    assert "last spoke 2 hours" in phone.expect("Send that to Betty?").text
    phone.ask("no", "nothing done")

    request = phone.ask("tell Betty MOCK_BASH touch made", "Betty wants to")
    for words in ("yes", "yes do it"):
        phone.ask(words, "Betty is waiting for approval, so I didn't send that")
    phone.ask("put it in the scratch folder", "Deny it, with those words as your reason?")
    assert "in the scratch folder" in phone.ask("yes", "Tool finished").text
    wait_for(lambda: not request.buttons, "the request to be closed")
    assert not (rig.projects / "zephyr" / "made").exists()

    phone.say("MOCK_HOLD stale")
    rig.expect_prompt("MOCK_HOLD stale")
    first, second = phone.say("tell Betty to add a table"), phone.say("tell Betty to add a column")
    wait_for(lambda: (first.reactions, second.reactions) == (["👍"], ["👀"]), "one in each queue")
    phone.ask("actually stop Betty and have her use a flag instead", "Betty: Scripted reply: use a flag instead")
    held = phone.expect("holding 2 messages that waited for Betty").text
    assert "add a table" in held and "add a column" in held
    phone.say("MOCK_HOLD again")
    rig.expect_prompt("MOCK_HOLD again")
    phone.ask("stop", "Betty is interrupted")

    rig.restart(CREWCALL_FOLLOW_UP_SECONDS=0)
    phone.ask("tell Alex bye", "Alex: Scripted reply")
    phone.ask("why?", "Send it to Alex?")
    alex, betty = prompts_by_session(rig)
    assert alex[1:] == ["yes, do it", "why is it purple?", "MOCK_HOLD both", "bye"]
    assert [words for words in betty if "MOCK" not in words and "interrupted" not in words] == [
        "hello",
        "use Postgres, and don't kill the server",
        "the second option",
        "use a flag instead",
    ]


def test_missing_words_and_names_are_asked_for_and_old_messages_ask_first(rig):
    phone = rig.phone
    rig.agent()
    rig.agent("zephyr")
    phone.ask("/tell Betty", "What should I tell Betty?")
    phone.ask("kill Alex's branch", "Betty: Scripted reply: kill Alex's branch")
    which = phone.ask("/read", "Which agent: Alex or Betty?")
    phone.ask("the second one", "Betty: Scripted reply")
    assert phone.tap(which, "Alex") == "That question is no longer open."

    phone.say("tell Alex to deploy", date=int(time.time()) - 3 * 3600)
    phone.expect("You sent that 3 hours ago. Send this to Alex?")
    assert len(rig.model.prompts) == 1
    phone.ask("yes", "Alex: Scripted reply: deploy")

    phone.say("tell Betty MOCK_HOLD late")
    rig.expect_prompt("MOCK_HOLD late")
    phone.ask("how is Alex doing", "Alex is idle")
    rig.model.release("late")
    phone.expect("Released late")
    phone.ask("kill her", "Kill Betty?")
    phone.ask("no", "nothing done")
    assert rig.pane("Alex")
    assert rig.pane("Betty")
