"""What is timed, the same for both programs. Every time is taken by the fake Telegram or the scripted model."""

import itertools
import json
import re
import time

from tests.rig.waiting import wait_for

PATIENCE = 240
_QUESTION = re.compile(r"question (\d+)\.")


class Contender:
    """A subclass has `telegram`, `model`, `phone`, `add_agent`, `words_for`, `own_processes` and `close`."""

    def __init__(self):
        self._numbers = itertools.count(1)
        self.model.reply_with(_answer_each_question)

    def ask(self, agent, more=""):
        """Sends a prompt that no other is like. Returns its number, and when it was sent."""
        number = next(self._numbers)
        return number, self._say(agent, f"consider question {number}. {more}".rstrip())

    def reached_model(self, number):
        def first():
            prompts = self.model.prompts
            return next((one.time for one in prompts if f"question {number}." in "\n".join(one.texts)), None)

        return wait_for(first, f"question {number} to reach the model", PATIENCE)

    def answer_shown(self, number):
        return self.shown(f"Answer {number} ").time

    def seconds_to_buttons(self, agent):
        """Has the agent ask for permission, then allows it and lets the turn end."""
        number, calls_before = next(self._numbers), len(self.telegram.calls)
        sent = self._say(agent, f"run MOCK_BASH touch file{number} && echo made{number}")
        call = self.shown("Allow", "reply_markup", calls_before)
        message = self.phone.chat.find(call.result["message_id"])
        self.phone.tap(message, next(label for label in message.buttons if "Allow" in label))
        self.shown(f"Tool finished: made{number}", after=calls_before)
        return call.time - sent

    def shown(self, words, field="text", after=0):
        """The first call that Telegram accepted with these words in it."""

        def first():
            accepted = (call for call in self.telegram.calls[after:] if call.result)
            return next((call for call in accepted if words in json.dumps(call.parameters.get(field, ""))), None)

        return wait_for(first, lambda: f"{words!r} to be shown. The chat:\n{self.phone}", PATIENCE)

    def seconds_quiet(self):
        """Since the last call to Telegram, other than a poll."""
        return time.time() - max(call.time for call in self.telegram.calls if call.method != "getUpdates")

    def wait_until_quiet(self, seconds):
        wait_for(lambda: self.seconds_quiet() >= seconds, f"{seconds} quiet seconds", PATIENCE)

    def flood_refusals(self):
        return sum(call.error.status == 429 for call in self.telegram.refused)

    def _say(self, agent, prompt):
        words, sent = self.words_for(agent, prompt), time.time()
        self.phone.say(words)
        return sent


def _answer_each_question(prompt):
    """Claude Code joins the prompts that queue up into one turn."""
    numbers = _QUESTION.findall("\n".join(prompt.texts))
    return " ".join(f"Answer {number} is ready." for number in numbers) or None
