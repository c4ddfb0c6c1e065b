"""What each role has learnt in a project."""

from core.teammates.memory.entries import KINDS, SCOPES, Entry, Kind, Scope
from core.teammates.memory.memory import Memory

__all__ = ["KINDS", "SCOPES", "Entry", "Kind", "Memory", "Scope"]
