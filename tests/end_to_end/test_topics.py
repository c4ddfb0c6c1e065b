from tests.rig.phone import Phone
from tests.rig.recordings import SAMPLES
from tests.rig.rig import USER_ID
from tests.rig.waiting import wait_for


def test_in_a_forum_each_agent_has_a_topic_that_takes_words_verbatim(rig):
    phone = rig.phone = Phone(rig.telegram, USER_ID, forum_id=-1001234)
    rig.agent()
    rig.agent("zephyr")
    alex, betty = (phone.expect(f"topic goes to {name}").thread for name in ("Alex", "Betty"))
    assert phone.chat.topics == {alex: "Alex · billing-api", betty: "Betty · zephyr"}
    assert phone.ask("tell Alex hello", "Alex: Scripted reply: hello").thread == alex

    phone.thread = betty
    for words in ("kill Alex", "status"):
        assert phone.ask(words, f"Betty: Scripted reply: {words}").thread == betty
    phone.send_voice(SAMPLES / "stop.ogg")
    phone.expect("Betty: Scripted reply: Stop everything", timeout=90)
    assert phone.ask("MOCK_BASH touch a", "Betty wants to run").thread == betty
    phone.thread = alex
    phone.ask("/approve", "waiting for approval")
    phone.thread = betty
    phone.ask("approve", "Betty: Tool finished")
    assert phone.ask("/screen", "Betty's screen").thread == betty

    rig.restart()
    rig.type_at_desk("Betty", "/clear")
    wait_for(lambda: "touch a" not in rig.screen("Betty"), "the screen to clear")
    assert phone.ask("still here", "Betty: Scripted reply: still here").thread == betty
    phone.ask("/kill Betty", "Betty has ended")
    phone.ask("anyone there", "Betty has ended, so that was not sent")

    phone.thread = None
    del phone.chat.topics[alex]
    again = phone.ask("tell Alex again", "Alex: Scripted reply: again").thread
    assert phone.chat.topics[again] == "Alex · billing-api"


def test_a_private_chat_has_topics_if_the_bot_does_and_works_when_they_fail(rig):
    rig.telegram.has_private_topics = True
    rig.agent()
    assert rig.phone.expect("topic goes to Alex").thread

    rig.telegram.fail_next("createForumTopic", 400, "Bad Request: not enough rights to create a topic", times=9)
    rig.agent("zephyr")
    asked = rig.phone.ask("tell Betty MOCK_BASH touch a", "Betty wants to run")
    assert asked.thread is None
    rig.phone.tap(asked, "Allow")
    rig.phone.expect("Betty: Tool finished")
