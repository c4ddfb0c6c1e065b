"""Words that prime the speech recogniser. Never whole commands: noise comes back as its prompt."""

from intents.commands import World
from intents.names.matching import parts_of

_COMMAND_WORDS = ("agent", "context", "status", "coordinator", "GLM", "Claude", "compact", "diff", "digest", "Opus")
_RARER_WORDS = ("Sonnet", "Haiku", "worktree", "unmute", "reviewer")
_MOST_HOSTS = 4
_TOKEN_BUDGET = 75
_LETTERS_A_TOKEN = 5


def glossary(world: World) -> str:
    """A comma list of about 75 tokens at most, the most useful words first."""
    busy = [agent.project for agent in world.agents]
    entries = (
        *(agent.name for agent in world.agents),
        *map(_spoken, busy),
        *_COMMAND_WORDS[:5],
        *map(_spoken, [host for host in world.hosts if host != "local"][:_MOST_HOSTS]),
        *(agent.name for agent in world.ended[:3]),
        *map(_spoken, world.projects),
        *_COMMAND_WORDS[5:],
        *_RARER_WORDS,
    )
    kept, spent = [], 0
    for entry in dict.fromkeys(filter(None, entries)):
        spent += 1 + sum(-(-len(word) // _LETTERS_A_TOKEN) for word in entry.split())
        if spent > _TOKEN_BUDGET:
            break
        kept.append(entry)
    return ", ".join(kept)


def _spoken(project: str) -> str:
    return " ".join(parts_of(project))
