import os
import signal

from tests.rig.waiting import wait_for

AS_TYPED = [
    "/etc/hosts is wrong",
    "ends in a backslash \\",
    "a family 👨‍👩‍👧‍👦, a heart ❤️, a flag 🏳️‍🌈 and :smile",
    "-n # not a comment; $(date) `date` #{pane_id} C-c;",
    "?",
    "exit the loop early",
    "\n".join(["def f():", "    return 1", "", "", "", "", "kill Betty", "/clear", "!ls", *map(str, range(40))]),
    "x" * 197 + "👨‍👩‍👧‍👦 cut inside an emoji",
    "word " * 50 + "👍🏽",
    "👍🏽",
    "Ünïcödé, 中文, مرحبا and क्षि",
]
ORDERS_TO_THE_CLI = ["!touch ran.txt", "/clear", "/exit now", "exit", "quit"]


def long_text(lines):
    return "\n".join(f"Line {number:04} of a long log, which ends the same each time." for number in range(lines))


def test_words_arrive_exactly_and_wait_for_a_frozen_agent(rig):
    phone = rig.phone
    frozen, name = rig.agent(), "Betty"
    os.kill(rig.claude_pid(frozen), signal.SIGSTOP)
    phone.say(f"/tell {frozen} are you there")

    phone.say("/create billing api a first prompt")
    answer = phone.ask(f"tell {name} to say hello", f"{name}: Scripted reply: say hello", 60)
    for words in AS_TYPED:
        answer = phone.ask(words, f"{name}: ", reply_to=answer)
    # The box draws these marks of direction as something else, and Claude Code then drops them.
    phone.ask(f"/tell {name} one \u2066two\u2069 \U000e0041", f"{name}: Scripted reply: one two")
    for words in ORDERS_TO_THE_CLI:
        phone.ask(f"/tell {name} {words}", f"{name}: ")
    quoted = [f"> {words}" for words in ORDERS_TO_THE_CLI]
    assert rig.heard() == ["a first prompt", "say hello", *AS_TYPED, "one two", *quoted]
    assert not (rig.projects / "billing-api/ran.txt").exists()

    before, words = len(rig.heard()), long_text(220)
    pieces = f"/tell {name} {words}"
    for start in range(0, len(pieces), 4096):
        phone.say(pieces[start : start + 4096])
    rig.expect_prompt("Line 0219")
    assert rig.heard()[before:] == [words]

    phone.expect(f"{frozen}'s terminal is not responding", 60)
    os.kill(rig.claude_pid(frozen), signal.SIGCONT)
    rig.expect_prompt("are you there")
    assert rig.heard().count("are you there") == 1


def test_a_burst_arrives_once_and_in_order_around_a_draft_at_the_desk(rig):
    name, phone = rig.agent(), rig.phone
    rig.type_at_desk(name, "my own half-written thought", enter=False)
    wait_for(lambda: "half-written" in rig.screen(name), "the draft")
    rig.tmux("copy-mode", "-t", rig.pane(name))

    phone.say(f"/tell {name} MOCK_HOLD work")
    rig.expect_prompt("MOCK_HOLD")
    burst = [f"message {number}" for number in range(8)]
    sent = [phone.say(f"/tell {name} {words}") for words in burst[:3]]
    wait_for(lambda: all(message.reactions for message in sent), "each message to be acknowledged")
    rig.model.release("work")
    sent += [phone.say(f"/tell {name} {words}") for words in burst[3:]]

    phone.expect(f"Scripted reply: {burst[-1]}", 60)
    assert rig.heard() == ["MOCK_HOLD work", *burst]
    wait_for(lambda: all(message.reactions == ["👍"] for message in sent), "a receipt on each message")
    wait_for(lambda: "❯\xa0my own half-written thought" in rig.screen(name), "the draft to be back")


def test_a_crash_in_mid_delivery_neither_cuts_nor_repeats_a_prompt(rig):
    name, phone = rig.agent(), rig.phone
    # Every paste ends as the whole text does, so a box that holds a part looks finished.
    words = "\n".join(["again and again"] * 120)
    phone.say(f"/tell {name} {words}")
    phone.say(f"/tell {name} and then this")
    wait_for(lambda: "again and again" in rig.screen(name), "the typing to begin")
    rig.crash()
    rig.start()

    phone.expect("Scripted reply: and then this", 60)
    assert rig.heard() == [words, "and then this"]
