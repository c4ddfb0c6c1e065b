import textwrap

import click

from bridge.network import settle_network
from bridge.redaction import Redactor
from bridge.settings import load_settings
from bridge.setup.checks import examine
from bridge.setup.finding import Verdict

_COLOURS = {Verdict.OK: "green", Verdict.NOTE: "yellow", Verdict.FAILED: "red"}
_VERDICT_WIDTH, _SUBJECT_WIDTH = 6, 15


@click.command()
def doctor() -> None:
    """Check everything, and name the cure for each failure.

    Exit status: 0 if nothing failed, 1 if something did, 2 if a setting is wrong.
    """
    settings = load_settings(working_directory=True)
    settle_network(settings)
    redactor = Redactor(settings.secrets)
    failures = []
    for subject, finding in examine(settings):
        verdict = click.style(finding.verdict.ljust(_VERDICT_WIDTH), fg=_COLOURS[finding.verdict])
        click.echo(redactor.clean(f"{verdict}{subject:{_SUBJECT_WIDTH}}{finding.fact}"))
        if finding.cure:
            click.echo(redactor.clean(textwrap.indent(finding.cure, " " * (_VERDICT_WIDTH + _SUBJECT_WIDTH))))
        if finding.verdict is Verdict.FAILED:
            failures.append(subject)
    click.echo(f"\nTo cure: {', '.join(failures)}." if failures else "\nNothing failed.")
    if failures:
        raise SystemExit(1)
