"""The base of every body that the API takes or gives."""

from datetime import UTC, datetime

from pydantic import BaseModel, field_validator


class Shape(BaseModel):
    @field_validator("*", mode="before")
    @classmethod
    def _without_half_pairs(cls, value: object) -> object:
        """JSON can carry half of a surrogate pair, and one agent's stray half must not take the page down."""
        return value.encode(errors="replace").decode() if type(value) is str else value


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
