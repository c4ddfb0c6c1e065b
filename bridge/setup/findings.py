"""What one check has found."""

import textwrap
from dataclasses import dataclass
from enum import StrEnum

import click

from bridge.redaction import Redactor


class Verdict(StrEnum):
    OK = "ok"
    NOTE = "note"
    FAILED = "FAIL"


_COLOURS = {Verdict.OK: "green", Verdict.NOTE: "yellow", Verdict.FAILED: "red"}
_VERDICT_WIDTH, _SUBJECT_WIDTH = 6, 15


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    fact: str
    cure: str = ""


def ok(fact: str) -> Finding:
    return Finding(Verdict.OK, fact)


def note(fact: str, cure: str = "") -> Finding:
    """Worth knowing, but crewcall works."""
    return Finding(Verdict.NOTE, fact, cure)


def failed(fact: str, cure: str) -> Finding:
    return Finding(Verdict.FAILED, fact, cure)


def show_finding(subject: str, finding: Finding, redactor: Redactor) -> None:
    verdict = click.style(finding.verdict.ljust(_VERDICT_WIDTH), fg=_COLOURS[finding.verdict])
    click.echo(redactor.clean(f"{verdict}{subject + ' ':{_SUBJECT_WIDTH}}{finding.fact}"))
    if finding.cure:
        click.echo(redactor.clean(textwrap.indent(finding.cure, " " * (_VERDICT_WIDTH + _SUBJECT_WIDTH))))
