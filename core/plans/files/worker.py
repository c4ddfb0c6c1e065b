"""The other end of `core.plans.apart`: one call in, and its result or its refusal out."""

import base64
import pickle
import sys

from core.plans.files.plan_file import PlanUnreadable


def main() -> None:
    function, arguments, keywords = pickle.load(sys.stdin.buffer)
    outcome: tuple[object, tuple[str, str] | None]
    try:
        outcome = function(*arguments, **keywords), None
    except PlanUnreadable as error:
        outcome = None, (error.cause, error.cure)
    sys.stdout.buffer.write(base64.b64encode(pickle.dumps(outcome)))
