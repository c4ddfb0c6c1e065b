from tests.rig.waiting import wait_for


def last_result(rig):
    return rig.model.prompts[-1].tool_results[-1].content


def test_questions_are_answered_by_tap_by_option_and_in_the_persons_own_words(rig):
    phone = rig.phone
    rig.agent()

    colour = phone.ask("tell Alex MOCK_ASK2", "Alex asks, 1 of 2: Which colour? Red, Green or Blue?")
    assert colour.buttons == ["Red", "Green", "Blue"]
    phone.send_sticker()
    phone.expect("can't use that sticker")
    phone.tap(colour, "Green")
    sizes = phone.expect("Which sizes?")
    assert phone.tap(colour, "Red") == "That question was already answered."
    assert phone.tap(sizes, "Done") == "Choose at least one option first."
    for label in ("Large", "Medium", "Small", "Medium"):
        phone.tap(sizes, label)
    wait_for(lambda: sizes.buttons == ["✓ Small", "Medium", "✓ Large", "Done"], "the ticks")
    phone.tap(sizes, "Done")
    phone.expect("Tool finished")
    assert '"Which colour?"="Green", "Which sizes?"="Small, Large"' in last_result(rig)
    wait_for(lambda: not sizes.buttons and colour.text.endswith("→ Green"), "the questions to be closed")

    phone.ask("tell Alex MOCK_ASK2", "Which colour?")
    phone.ask("status", "Alex needs your answer")
    phone.ask("the third one", "Which sizes?")
    phone.ask("Alex, medium and large", "Tool finished")
    assert '"Which colour?"="Blue", "Which sizes?"="Medium, Large"' in last_result(rig)

    colour = phone.ask("tell Alex MOCK_ASK", "Which colour?")
    phone.ask("tell Alex to wait for me", "holding your message. Is it your answer?")
    phone.ask("approve", "needs an answer")
    phone.say("kill the colour, use the theme's", reply_to=colour)
    rig.expect_prompt("wait for me")
    results = [result.content for prompt in rig.model.prompts for result in prompt.tool_results]
    assert '"Which colour?"="kill the colour, use the theme\'s"' in results[2]


def test_an_answer_that_fits_two_agents_questions_goes_to_neither(rig):
    phone = rig.phone
    rig.agent()
    rig.agent("zephyr")
    for name in ("Alex", "Betty"):
        rig.type_at_desk(name, "MOCK_ASK")
    asked = {name: phone.expect(f"{name} asks") for name in ("Alex", "Betty")}
    phone.ask("green", "more than one question")
    phone.ask("green", "Betty: Tool finished", reply_to=asked["Betty"])
    assert asked["Alex"].buttons
    phone.ask("tell Alex to use the theme's", "Is it your answer?")
    phone.ask("yes", "Alex: Tool finished")
    assert '="use the theme\'s"' in last_result(rig)
