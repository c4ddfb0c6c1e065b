import asyncio
import json
import os

import pytest

from core.errors import CrewError
from core.teammates.memory import entries

pytestmark = pytest.mark.anyio


async def contents(memory):
    return [entry.content for entry in await memory.read("semantic")]


async def test_each_entry_is_one_line_of_json(memory_of):
    memory = memory_of()
    await memory.write("episodic", 'two\n"lines"\u2028é \ud800', "task-1")
    [line] = (await memory.init() / "episodic.jsonl").read_text().splitlines()
    assert json.loads(line).items() >= {"type": "episodic", "content": 'two\n"lines"\u2028é ?'}.items()


async def test_damaged_lines_are_skipped_and_left_in_place(memory_of):
    memory = memory_of()
    damaged = b'\xef\xbb\xbf{"content": "a"}\r\n\xff\n[1]\n{"content": 3}\n{\n  "content": "b"\n}\n{"content": "cut'
    (path := await memory.init() / "semantic.jsonl").write_bytes(damaged)
    await memory.write("semantic", "c")
    assert await contents(memory) == ["a", "b", "c"]
    assert path.read_bytes().startswith(damaged)


async def test_a_full_file_loses_its_oldest(memory_of, monkeypatch):
    monkeypatch.setattr(entries, "LARGEST_FILE", 1000)
    memory = memory_of()
    for number in range(30):
        await memory.write("semantic", f"fact {number}")
    assert (await memory.init() / "semantic.jsonl").stat().st_size <= 1000
    assert await contents(memory) == [f"fact {number}" for number in range(21, 30)]


async def test_a_file_that_cannot_be_read_is_not_taken_for_empty(memory_of):
    memory = memory_of()
    (path := await memory.init() / "semantic.jsonl").unlink()
    os.mkfifo(path)
    with pytest.raises(CrewError, match="cannot be read"):
        await memory.write("semantic", "a")
    assert path.is_fifo()


async def test_writers_side_by_side_lose_nothing(memory_of):
    await asyncio.gather(*(memory_of().write("semantic", str(number)) for number in range(60)))
    assert sorted(map(int, await contents(memory_of()))) == list(range(60))
