import json
from concurrent.futures import ThreadPoolExecutor

from core.teammates.memory import entries


def contents(memory):
    return [entry.content for entry in memory.read("semantic")]


def test_each_entry_is_one_line_of_json(memory_of):
    memory = memory_of()
    memory.write("episodic", 'two\n"lines"\u2028é \ud800', "task-1")
    [line] = (memory.init() / "episodic.jsonl").read_text().splitlines()
    assert json.loads(line).items() >= {"type": "episodic", "content": 'two\n"lines"\u2028é ?'}.items()


def test_damaged_lines_are_skipped_and_left_in_place(memory_of):
    memory = memory_of()
    damaged = b'\xef\xbb\xbf{"content": "a"}\r\n\xff\n[1]\n{"content": 3}\n{\n  "content": "b"\n}\n{"content": "cut'
    (path := memory.init() / "semantic.jsonl").write_bytes(damaged)
    memory.write("semantic", "c")
    assert contents(memory) == ["a", "b", "c"]
    assert path.read_bytes().startswith(damaged)


def test_a_full_file_loses_its_oldest(memory_of, monkeypatch):
    monkeypatch.setattr(entries, "LARGEST_FILE", 1000)
    memory = memory_of()
    for number in range(30):
        memory.write("semantic", f"fact {number}")
    assert (memory.init() / "semantic.jsonl").stat().st_size <= 1000
    assert contents(memory) == [f"fact {number}" for number in range(21, 30)]


def test_writers_side_by_side_lose_nothing(memory_of):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: memory_of().write("semantic", str(number)), range(60)))
    assert sorted(map(int, contents(memory_of()))) == list(range(60))
