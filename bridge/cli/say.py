from pathlib import Path

import click

from bridge.channels.terminal.client import connect, exchange

_CUT_OFF = "The service stopped before it answered. It may still act on that when it is back."


@click.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("text", nargs=-1)
@click.option("--audio", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="A recording to send.")
def say(text: tuple[str, ...], audio: Path | None) -> None:
    """Send one message to the running service and print the reply."""
    words = " ".join(text)
    if bool(words.strip()) == bool(audio):
        raise click.UsageError("Give either the words to say, or --audio FILE.")
    request = {"audio": str(audio.resolve())} if audio else {"text": words}
    with connect() as connection:
        for line in exchange(connection, request, _CUT_OFF):
            click.echo(line["reply"])
