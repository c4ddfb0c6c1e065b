"""The real conversation and core, in process, over a real repository with a bare remote. The test plays the agents."""

import asyncio
import os
import subprocess
import time
from contextlib import asynccontextmanager
from types import SimpleNamespace

from bridge.assembly import make_context
from bridge.conversation.conversation import Conversation
from bridge.messages.chat import Chat
from bridge.messages.message import Kind, Message
from bridge.settings import Settings
from core.agents import Profile, Reason, State
from core.background import Background
from core.kinds import reports
from core.store import Store
from tests.rig import own_git

CHAT = Chat("test")


class Workshop:
    def __init__(self, folder, **settings):
        self.settings = settings
        self.folder, self.root, self.bare = folder, folder / "projects", folder / "bare.git"
        self.checkout, self.database = self.root / "zephyr", folder / "data/crewcall.db"
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "GIT_CONFIG_NOSYSTEM": "1"}
        self.environment["GIT_TEMPLATE_DIR"] = ""
        self.checkout.mkdir(parents=True)
        (folder / ".gitconfig").write_text(
            "[user]\nname = Pat\nemail = pat@example.com\n[init]\ndefaultBranch = main\n"
        )
        self.sh(
            f"""git init -q --bare {self.bare}; git init -q; mkdir .git/hooks; git remote add origin {self.bare}
            echo one > a.txt; echo one > b.txt; echo '*.log' > .gitignore
            git add .; git commit -qm Begin; git push -q origin main"""
        )

    def sh(self, script, folder=None):
        command = own_git.shell(script)
        return subprocess.check_output(command, cwd=folder or self.checkout, env=self.environment, text=True).rstrip()

    def hook(self, name, script):
        (hook := self.checkout / ".git/hooks" / name).write_text(f"#!/bin/sh\n{script}\n")
        hook.chmod(0o755)

    @asynccontextmanager
    async def running(self):
        settings = Settings.model_construct(
            home=self.database.parent, project_roots=(self.root,), voice_replies="never", **self.settings
        )
        store, background = Store(self.database), Background()
        store.execute("PRAGMA synchronous = OFF")
        self.ctx = make_context(settings, store, background)
        self.crew, self.background = self.ctx.crew, background
        self.crew.machines.local.host.environment = self.environment
        self.ctx.outbox.subscribe(self.ctx.outbox.settle)
        self.conversation = Conversation(self.ctx, SimpleNamespace(subscribe=id, is_loading=False), background)
        self.conversation.open()
        await self.crew.refresh_projects()
        self.crew.landing.open()
        try:
            yield self
        finally:
            await background.close()
            self.crew.close()
            store.close()

    def set_check(self, check, setup=None):
        self.crew.projects.add(self.checkout, None, setup, check)

    async def agent(self, *, worktree=False):
        roster, project = self.crew.agents.roster, self.crew.projects.named("zephyr")
        agent = roster.enlist(project, project.path, "", None, Profile(worktree=worktree))
        await self.crew.works.of_agent(agent)
        if worktree:
            made = await self.crew.machines.local.worktrees.open(
                project, f"{agent.name}-{agent.id}", branch=agent.branch
            )
            roster.note(agent, folder=str(made.folder))
        roster.note(agent, task="fix the login", ready_at=time.time())
        roster.move(agent, State.IDLE)
        return roster.get(agent.id)

    async def turn(self, agent, script):
        """As Claude Code reports a turn in which one shell command runs."""
        agents, works = self.crew.agents, self.crew.works
        agents.roster.note(agent, active_at=time.time())
        agents.roster.move(agent, State.WORKING)
        await works.checkpoints_of(work := await works.of_agent(agent))
        for listener in agents.tool_listeners:
            listener(agent, reports.Working(time.time() - 0.5, "Bash", call="1", can_write=True))
        self.sh(script, agent.folder)
        agents.roster.move(agent, State.IDLE)
        await works.checkpoints_of(work)

    def end(self, agent):
        self.crew.agents.roster.move(agent, State.ENDED, Reason.KILLED)

    def send(self, words):
        return self.conversation.receive(Message(CHAT, time.time(), text=words))

    def tap(self, label):
        """The latest button that has this label."""
        entries = self.ctx.outbox.latest(CHAT, 100)[::-1]
        token = next(one.token(button) for one in entries for button in one.reply.buttons if button.label == label)
        return self.conversation.receive(Message(CHAT, time.time(), Kind.TAP, token))

    async def say(self, words):
        """Returns the last reply, once all that the words set off has ended."""
        assert await self.conversation.until_answered(self.send(words), 120)
        return self.last

    async def agree(self, words):
        assert (question := await self.say(words)).question, question
        return await self.say("yes")

    @property
    def last(self):
        reply = self.ctx.outbox.latest(CHAT, 1)[0].reply
        print(f"< {reply.headline}\n{reply.detail}\n{[button.label for button in reply.buttons]}")
        return reply

    async def until(self, condition):
        async with asyncio.timeout(120):
            while not condition():
                await asyncio.sleep(0.01)
