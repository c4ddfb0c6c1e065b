"""The words of a schedule or a mute that bear on its time. `intents.times` reads them."""

import re

from intents.commands import Command, Intent, Outcome, Reading
from intents.parse.clauses import Clause
from intents.parse.sentences import Parse
from intents.words.grammar import Strength
from intents.words.message import Message, indexes

_CRON = re.compile(r"(?<!\S)[\d*][\d*/,-]{0,40}(?: +[\d*][\d*/,-]{0,40}){2}(?: +[\w*][\w*/,-]{0,40}){2}")
_CRON_REACH = 400


def time_text(message: Message, parse: Parse, clause: Clause) -> str | None:
    """From the first word about time to the last that may be, so that nothing between them is lost."""
    if (corrected := clause.slot("time")) and corrected.start >= clause.end:
        return clause.text
    start, end = clause.start, _with_remarks(message, parse, clause.end)
    may_end_a_schedule = clause.intent is Intent.SCHEDULE and clause.rule.strength is not Strength.BARE
    if message.of_class("quiet_hours", start, clause.end) or (
        may_end_a_schedule and message.of_class("no_more", start, clause.end)
    ):
        return message.quote(start, end)
    placed = [span for term, span in clause.placement if term != "time"]
    # Leaves out the end of "mute for an hour, I'm in a meeting".
    timed = min((span.end for span in message.within("time", start, end)), default=end)
    reasons = message.of_class("remark_opener", max((timed, *(span.end for span in placed))), end)
    end = min((span.start for span in reasons if message.tokens[span.start].after_pause), default=end)
    end = max((end, *(span.end for span in message.of_class("until", start) if span.start < end)))
    timely = indexes([*message.within("time", start, end), *message.exact("until", start, end)])
    timely -= indexes(message.exact("greeting", start, end)) | {span.start for span in placed if span.cost}
    if not timely:
        return None
    said = indexes([*placed, *message.of_class("filler", start, end)]) - timely
    return message.quote(min(timely), max(set(range(min(timely), end)) - said) + 1)


def _with_remarks(message: Message, parse: Parse, end: int) -> int:
    """Takes in the remark of "send a digest at eight, but not on Sundays"."""
    for first, last in parse.remarks:
        is_timely = any(first < span.end <= last for span in message.within("time"))
        if first == end and is_timely and not message.of_class("subject", first, first + 2):
            end = last
    return end


def cron_schedule(message: Message) -> Reading | None:
    """A cron line is mostly marks, which are no words, so no rule can match it."""
    cron = _CRON.search(message.text, 0, _CRON_REACH)
    if not cron or "*" not in cron[0] or message.cut_short or not message.of_class("digest"):
        return None
    around = {index for index, token in enumerate(message.tokens) if not cron.start() <= token.start < cron.end()}
    if around - message.covered("filler", "lead_in", "digest", "around_a_cron_line"):
        return None
    return Reading(Outcome.RUN, (Command(Intent.SCHEDULE, text=cron[0]),), certain=True)


def bare_schedule(message: Message) -> Reading | None:
    """Only digests recur, so "every two hours" alone is probably about them."""
    spans = [span for span in message.within("time") if message.of_class("recurring", span.start, span.end)]
    known = message.covered("filler", "around_a_time") | indexes(spans)
    if len(spans) != 1 or message.cut_short or len(known) < message.size:
        return None
    command = Command(Intent.SCHEDULE, text=message.quote(spans[0].start, spans[0].end))
    return Reading(Outcome.CONFIRM, (command,), doubtful=True)
