"""What voice notes say of real answers: `python -m benchmarks.answers FILE`, with one JSON string a line.

A closing question is found here by a rule of its own, which shares nothing with the product's.
"""

import json
import re
import statistics
import sys
import time
from pathlib import Path

from bridge.wording.gist import gist
from bridge.wording.summary import spoken_answer


def closing_question(answer):
    last_line = re.sub(r"[*_]+(?=\W|$)", "", answer.strip().splitlines()[-1]) if answer.strip() else ""
    return re.split(r"(?<=[.!?])\s+(?=[A-Z*`])", last_line)[-1] if last_line.endswith("?") else None


def words(text):
    return re.findall(r"[a-z0-9]+", text.casefold())


def is_spoken(question, spoken):
    """The note ends with a question, and has nine in ten of this one's words outside code."""
    wanted, heard = words(re.sub(r"`[^`]*`", " ", question)), set(words(spoken))
    return spoken.endswith("?") and sum(word in heard for word in wanted) >= 0.9 * len(wanted)


def row(name, answers, say):
    began = time.process_time()
    notes = list(map(say, answers))
    milliseconds = (time.process_time() - began) * 1000 / len(answers)
    asked = [
        (question, note) for answer, note in zip(answers, notes, strict=True) if (question := closing_question(answer))
    ]
    lengths = [len(note.split()) for note in notes]
    cells = (
        *(name, len(answers), f"{sum(is_spoken(*pair) for pair in asked)} of {len(asked)}"),
        *(sum(note.endswith(":") for note in notes), f"{statistics.median(lengths):.0f}, {max(lengths)}"),
        f"{milliseconds:.0f} ms",
    )
    print(f"| {' | '.join(map(str, cells))} |")


def main(file):
    answers = [json.loads(line) for line in Path(file).read_text("utf-8").split("\n") if line.strip()]
    print("| | answers | closing questions spoken | end at a colon | words: median, most | CPU time each |")
    print("|---" * 6 + "|")
    row("odd lines, held out", answers[::2], spoken_answer)
    row("even lines, used in development", answers[1::2], spoken_answer)
    row("all, saying only the opening sentences", answers, lambda answer: gist(answer, 24))


if __name__ == "__main__":
    main(*sys.argv[1:])
