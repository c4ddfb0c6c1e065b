"""A sentence from which phrases are taken as they are understood, so that what remains can be questioned."""

import re

SCHEDULE_QUESTION = 'When should it come? Say, for example, "every weekday at eight".'
MOMENT_QUESTION = 'Say it again with a time such as "in 20 minutes", "tomorrow at nine" or "every night at two".'
QUIET_QUESTION = 'How long should I be quiet? Say, for example, "for two hours" or "until tomorrow".'
QUIET_HOURS_QUESTION = 'Which hours should be quiet? Say, for example, "quiet hours 10 pm to 7 am".'
_TAKEN = "|"
_COURTESY = (
    ", | a actually ahead also alright an and at be can could crewcall do get go going hello hey hi i id im is it its "
    "just kindly let lets like make me my need now of oh ok okay on please right set should so thanks that the them "
    "then to uh um up us want well will with would yeah yes you change switch put instead in for are your"
)


class UnreadableTime(Exception):
    """Its text is a short question for the person, with an example."""


class NotUnderstood(Exception):
    """Why some words were not read. The reader that was called adds its own question."""

    def asking(self, question: str) -> UnreadableTime:
        return UnreadableTime(f"{self} {question}".strip())


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text

    def has(self, pattern: str) -> bool:
        return self._find(pattern) is not None

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := self._find(pattern):
            self.text = self.text[: found.start()] + _TAKEN + self.text[found.end() :]
        return found

    def take_all(self, pattern: str) -> list[re.Match[str]]:
        return list(iter(lambda: self.take(pattern), None))

    def unknown_words(self, expected: str) -> list[str]:
        """The words left that are neither courtesy nor among those expected."""
        known = {*_COURTESY.split(), *expected.split()}
        return [word for word in self.text.split() if word not in known]

    def finish(self, expected: str) -> None:
        if unknown_words := self.unknown_words(expected):
            raise NotUnderstood(f'I couldn\'t place "{unknown_words[0][:20]}".')

    def _find(self, pattern: str) -> re.Match[str] | None:
        return re.search(rf"(?<!\S)(?:{pattern})(?!\S)", self.text)
