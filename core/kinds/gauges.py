"""What an agent's program says of its context, its cost and the subscription's limits."""

from dataclasses import dataclass, field

# Above every count of tokens, and below the times that a date cannot hold.
LARGEST = 10**11


@dataclass(frozen=True)
class Context:
    percent_used: int
    tokens_left: int
    tokens_used: int | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Limit:
    window: str
    """`five_hour` or `seven_day`."""
    percent_used: float
    resets_at: float | None


@dataclass(frozen=True)
class Gauges:
    at: float = 0
    context: Context | None = None
    """None before the first reply, and after a compaction until the next."""
    dollars: float = 0
    """In this conversation."""
    limits: tuple[Limit, ...] = ()
    """Empty with an API key."""
    earlier_dollars: float = 0
    """What the agent spent before `dollars` last started again. crewcall keeps this, and not the program."""

    @property
    def dollars_ever(self) -> float:
        return self.earlier_dollars + self.dollars
