import json
import re
import sqlite3
from contextlib import closing

from core import events
from tests.upgrade import stored


def test_every_event_that_the_release_stored_is_stored_just_so_now():
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript("\n".join(json.loads(stored.FILE.read_text())["database"]))
        released = [(kind, json.loads(data)) for kind, data in database.execute("SELECT kind, data FROM events")]
    classes = [one for one in vars(events).values() if isinstance(one, type) and hasattr(one, "kind")]
    assert len({kind for kind, _ in released}) > 20
    for kind, data in released:
        patterns = {one: re.fullmatch(re.sub(r"\{(\w+)\}", r"(?P<\1>\\w+)", one.kind), kind) for one in classes}
        again = [one.from_stored(data | found.groupdict()).stored() for one, found in patterns.items() if found]
        assert (kind, data) in again
