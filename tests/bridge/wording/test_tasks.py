import pytest

from bridge.wording.tasks import choices_aloud, title_after
from intents import KnownAgent

BEFORE = "fix the login test"
NEW_TASKS = """
refactor the auth module | deploy to staging | upgrade React to 19 | add dark mode | set up CI | fix issue 42
review PR 12 | the footer is broken on mobile | how does the billing cron work | explain what is cached
checkout is broken on Safari
"""
FOLLOW_UPS = """
yes, do it | why? | the second option | use Postgres | go ahead | no, keep the old name | make it faster | continue
add a test for that | also update the docs | run the tests | commit your changes | what did you change? | thanks
looks good, ship it | address 2 and 4 | I installed the package | option B please | <bash-input>ls -l</bash-input>
ah true | address 125 | session ID is important | .idea is fine
"""


def each(text):
    return [prompt for line in text.strip().splitlines() for prompt in line.split(" | ")]


@pytest.mark.parametrize("prompt", each(NEW_TASKS))
def test_a_new_task_takes_the_title(prompt):
    assert title_after(BEFORE, prompt) == prompt


@pytest.mark.parametrize("prompt", each(FOLLOW_UPS))
def test_a_follow_up_leaves_the_title(prompt):
    assert title_after(BEFORE, prompt) == BEFORE


def test_a_first_prompt_or_an_announced_task_need_not_look_like_one():
    assert title_after("", "run the tests") == "run the tests"
    assert title_after("", "hello") == ""
    assert title_after(BEFORE, "OK, new task: use Postgres for sessions") == "use Postgres for sessions"


def test_a_question_says_what_each_choice_is_on():
    agents = [KnownAgent("Alex", "zephyr", BEFORE), KnownAgent("Betty", "billing-api")]
    spoken = choices_aloud("Which agent: Alex or Betty?", agents)
    assert spoken == "Which agent: Alex, on “fix the login test”; or Betty, in billing api?"
    assert choices_aloud("Which agent?", agents * 6).endswith("; or one of 8 others?")
