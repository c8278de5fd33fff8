"""A search of the library as callers read it."""

from typing import Self

from pydantic import BaseModel

from agent.library.library import Search
from models.grounder.grounding import Status


class RankedHowTo(BaseModel):
    title: str
    text: str
    score: float


class Matches(BaseModel):
    status: Status
    how_tos: list[RankedHowTo]

    @classmethod
    def of(cls, search: Search) -> Self:
        ranked = [(one.how_to, round(one.score, 3)) for one in search.candidates]
        how_tos = [RankedHowTo(title=one.title, text=one.text, score=score) for one, score in ranked]
        return cls(status=search.status, how_tos=how_tos)
