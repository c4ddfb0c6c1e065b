"""The person and two agents write to the same few files, between commands given in a random order."""

import random
from itertools import count

import pytest

from tests.rig.workshop import Workshop

pytestmark = pytest.mark.anyio
SEEDS, STEPS = range(8), 7
FILES = ("a.txt", "new", "out.log", "b.txt", "other")
"""Tracked, untracked and ignored."""
COMMANDS = (*["merge {}"] * 3, "commit {}'s changes", "undo {}", "discard {}'s work", "push {}", "open a PR for {}")
WAYS = ("leave", "leave", "stage", "stage and take out", "commit")


class Person:
    """Each of their lines is unique. It must stay where they put it, and reach no commit but their own."""

    def __init__(self, shop, chance):
        self.shop, self.chance, self.numbers = shop, chance, count()
        self.on_disk, self.staged, self.committed = {name: set() for name in FILES}, {}, set()

    def may_write(self):
        if self.chance.random() > 0.3:
            return
        line, name, then = f"person-{next(self.numbers)}", self.chance.choice(FILES), self.chance.choice(WAYS)
        self.shop.sh(f"echo {line} >> {name}")
        self.on_disk[name].add(line)
        if then != "leave":
            self.shop.sh(f"git add -f {name}")
            self.staged[name] = set(self.on_disk[name])
        if then == "stage and take out":
            self.shop.sh(f"sed '$d' {name} > ~/rest; cat ~/rest > {name}")
            self.on_disk[name].remove(line)
        if then == "commit":
            self.shop.sh(f"git commit -qm Mine {name}")
            self.committed |= self.staged.pop(name)

    def may_commit_everything(self):
        if self.chance.random() < 0.3:
            self.shop.sh(f"git add -f $(ls {' '.join(FILES)} 2>/dev/null); git commit -q --allow-empty -m Everything")
            self.committed.update(*self.on_disk.values())
            self.staged.clear()

    def finds_everything(self):
        shop = self.shop
        for name, lines in self.on_disk.items():
            assert not lines or lines <= set((shop.checkout / name).read_text().split()), name
        for name, lines in self.staged.items():
            assert lines <= set(shop.sh(f"git show :{name}").split()), name
        history = shop.sh("git stash list; git log -p --format= --branches --remotes").split()
        assert {line[1:] for line in history if line.startswith("+person")} == self.committed


async def play(shop, chance):
    person, agents = Person(shop, chance), [await shop.agent(), await shop.agent(worktree=True)]
    for step in range(STEPS):
        if not agents[1].folder.exists():
            agents[1] = await shop.agent(worktree=True)
        agent, name = chance.choice(agents), chance.choice([*FILES, f"own-{step}", f"own-{step}"])
        person.may_commit_everything()
        person.may_write()
        if chance.random() < 0.8:
            await shop.turn(agent, f"echo agent-{step} >> {name}" + f"; git add -f {name}" * bool(agent.branch))
        person.may_write()
        reply = await shop.say(chance.choice(COMMANDS).format(agent.name))
        person.may_write()
        # Undo asks apart before it overwrites what the person has changed, and that is never agreed to.
        if reply.question and reply.buttons[0].label == "Yes":
            reply = await shop.say("yes")
        person.finds_everything()
        yield reply.headline


async def test_no_order_of_commands_loses_or_commits_a_line_of_the_persons(tmp_path):
    said = ""
    for seed in SEEDS:
        async with Workshop(tmp_path.resolve() / str(seed)).running() as shop:
            said += "\n".join([headline async for headline in play(shop, random.Random(seed))])
    assert "on my side" not in said and "refused" not in said
    assert all(
        words in said for words in ("Merged", "Committed", "Pushed", "Discarded", "Undone", "in the way", "mixed")
    ), said
