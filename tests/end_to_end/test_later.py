from tests.rig.waiting import wait_for


def test_a_chain_of_three_agents_with_a_crash_between_each_link_and_then_the_queue(rig):
    phone = rig.phone
    assert [rig.agent() for _ in range(3)] == ["Alex", "Betty", "Cleo"]
    phone.say("tell Alex MOCK_HOLD build")
    rig.expect_prompt("MOCK_HOLD build")
    chain = "when Alex is done tell Betty MOCK_HOLD review, and when she's done tell Cleo to deploy"
    phone.ask(chain, "When Betty is done with that, I'll tell Cleo")

    for link, following in (("build", "MOCK_HOLD review"), ("review", "deploy")):
        assert following not in rig.heard()
        rig.crash()
        rig.model.release(link)
        rig.restart()
        rig.expect_prompt(following)
    phone.expect("Cleo: Scripted reply: deploy")
    assert rig.heard() == ["MOCK_HOLD build", "MOCK_HOLD review", "deploy"]

    def queue(words, reaction="👍"):
        """The first is in Claude Code's own queue, and the next waits in ours."""
        message = phone.say(f"tell Cleo {words}")
        wait_for(lambda: message.reactions == [reaction], "the receipt")

    phone.say("tell Cleo MOCK_HOLD third")
    rig.expect_prompt("MOCK_HOLD third")
    queue("a mistake")
    phone.ask("scratch that", "Taken back: Cleo won't get “a mistake”")
    phone.ask("scratch that", "Too late: Cleo already has")
    queue("add a test")
    queue("update the docs", "👀")
    phone.ask("stop Cleo and tell her to use Postgres", "I'm holding 2 messages that waited for Cleo")
    phone.expect("Cleo: Scripted reply: use Postgres")
    phone.tap(phone.ask("what's queued", "held since an interrupt"), "Cancel 1")
    phone.say("tell Cleo MOCK_HOLD fourth")
    rig.expect_prompt("MOCK_HOLD fourth")
    queue("this is urgent")
    phone.tap(phone.ask("what's queued", "2 things are waiting"), "Send 1 now")
    phone.expect("Cleo: Scripted reply: this is urgent")
    phone.ask("send them", "Cleo: Scripted reply: update the docs", reply_to=phone.expect("Still send it?"))
    assert not {"a mistake", "add a test"} & set(rig.heard())
    phone.ask("remind me in one second to stretch", "Reminder:")
