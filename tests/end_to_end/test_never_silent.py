import io
import re
from pathlib import Path

from PIL import Image

from tests.rig.telegram.parameters import Upload
from tests.rig.waiting import wait_for

PLACE = {"latitude": 1.0, "longitude": 2.0}
FILE = {"file_id": "f", "file_unique_id": "u", "width": 1, "height": 1, "duration": 1}
UNUSABLE = {
    "location": {"location": PLACE},
    "venue": {"venue": {"location": PLACE, "title": "Here", "address": "There"}, "location": PLACE},
    "contact": {"contact": {"phone_number": "1", "first_name": "Sam"}},
    "story": {"story": {"chat": {"id": 9, "type": "private"}, "id": 1}},
    "checklist": {"checklist": {"title": "Jobs", "tasks": [{"id": 1, "text": "Lint"}]}},
    "dice": {"dice": {"emoji": "🎲", "value": 3}},
    "video": {"video": FILE},
    "new to us": {"hologram": {"depth": 3}},
    "unreadable": {"poll": {"question": "Tabs?"}},
}


def picture(colour):
    Image.new("RGB", (40, 40), colour).save(image := io.BytesIO(), "JPEG")
    return image.getvalue()


def rich(*blocks):
    return {"rich_message": {"blocks": list(blocks)}}


def paragraph(*text):
    return {"type": "paragraph", "text": list(text)}


def test_whatever_an_allowed_person_sends_is_answered_and_only_telegrams_own_notices_are_not(rig):
    phone = rig.phone
    rig.start()
    for fields in UNUSABLE.values():
        phone.send_other(**fields)
        phone.expect("I can't use that")
    phone.send_other(**rich(paragraph("help"), {"type": "video", "video": FILE}))
    phone.expect("I can't use the video in that, so none of it was used")
    phone.send_other(**rich({"type": "divider"}))
    phone.expect("That message was empty")
    phone.send_other(**rich(paragraph({"type": "bold", "text": "projects"})))
    phone.expect("no projects yet")

    edited = phone.say("projects")
    for words in ("status", "help"):
        phone.edit(edited, words)
        phone.expect("I don't act on edits")
    phone.edit(phone.send_other(video=FILE), "kill Alex")
    phone.expect("I don't act on edits")

    phone.ask("usage", "Cost so far")
    answered = len(phone.messages)
    phone.edit(edited, "help")
    phone.edit(phone.chat.messages[0], "")
    phone.send_other(pinned_message=edited.wire())
    phone.send_other(message_auto_delete_timer_changed={"message_auto_delete_time": 60})
    phone.ask("usage", "Cost so far")
    assert len(phone.messages) == answered + 1


def test_a_rich_message_reaches_an_agent_whole_and_a_refused_receipt_comes_in_words(rig):
    phone = rig.phone
    rig.agent()
    shots = [picture(colour) for colour in ("red", "blue")]
    photos = [{"type": "photo", "photo": rig.telegram.files.store("photo", Upload("p", data))} for data in shots]
    done = {"label": "1.", "has_checkbox": True, "is_checked": True, "blocks": [paragraph("lint")]}
    phone.send_other(
        **rich(
            paragraph("tell Alex to follow ", {"type": "url", "text": "this", "url": "http://127.0.0.1/spec"}),
            {"type": "pre", "language": "py", "text": "x = 1"},
            {"type": "list", "items": [done]},
            {"type": "table", "cells": [[{"text": "a"}, {"text": {"type": "code", "text": "b"}}]]},
            {"type": "details", "summary": "Why", "blocks": [{"type": "blockquote", "blocks": [paragraph("so")]}]},
            {"type": "new_kind", "text": "still read"},
            {"type": "collage", "blocks": photos, "caption": {"text": "two shots"}},
        )
    )
    prompt = "\n".join(rig.expect_prompt("follow this").texts)
    words = "follow this\n```py\nx = 1\n```\n1. [x] lint\n| a | b |\nWhy\n> so\nstill read\ntwo shots\nhttp://127.0.0.1/spec"
    assert words in prompt
    assert [Path(path).read_bytes() for path in re.findall(r"(\S+) \(attached\)", prompt)] == shots
    phone.expect("Alex: Scripted reply")

    phone.chat.may_react = False
    phone.ask("tell Alex MOCK_HOLD on", "Sent to Alex.")
    rig.model.release("on")
    phone.expect("Released on")

    asked = phone.ask("tell Alex MOCK_BASH touch a", "Alex wants to run")
    rig.telegram.fail_next("answerCallbackQuery", 400, "Bad Request: query is too old")
    phone.tap(asked, "Deny", wait=False)
    phone.expect("Denied. Alex will carry on", edits=False)
    phone.expect("Alex: Tool finished")

    phone.ask("tell Alex MOCK_BASH touch b", "Alex wants to run")
    for number in range(12):
        phone.say(f"tell Alex note {number}")
    phone.ask("status", "Alex needs your permission")
    phone.ask("kill Alex", "Kill Alex?")
    phone.ask("yes", "Alex has ended.")
    wait_for(lambda: any("note 11" in message.text for message in phone.messages), "the last undelivered prompt")
    undelivered = [message.text for message in phone.messages if "was not delivered" in message.text]
    assert re.findall(r"note (\d+)", "".join(undelivered)) == [str(number) for number in range(12)]
    assert len(undelivered) <= 2


def test_topics_that_are_not_an_agents_share_one_conversation_and_are_answered_in_place(rig):
    phone = rig.phone
    rig.telegram.has_private_topics = True
    rig.add_project("billing-api")
    rig.add_project("zephyr")
    rig.start()

    def ask_in_a_new_topic(words, expected):
        phone.open_topic()
        return phone.ask(words, expected, 60)

    assert ask_in_a_new_topic("start an agent", "Which project").thread == phone.thread
    assert ask_in_a_new_topic("billing api", "Alex is ready in billing api").thread == phone.thread
    ask_in_a_new_topic("talk to Alex", "You're talking to Alex")
    answer = ask_in_a_new_topic("the footer is broken", "Alex: Scripted reply: the footer is broken")
    assert phone.chat.topics[answer.thread] == "Alex · billing-api"
    with rig.telegram.lock:
        for piece in ("a" * 4096, "kill Alex"):
            phone.open_topic()
            phone.say(piece)
    rig.expect_prompt("akill Alex")
