"""The `crewcall` command. A subcommand's module is imported only when it runs, which keeps `say` quick."""

import importlib
import io
import sys

import click

SUBCOMMANDS = {
    "run": "Run the service in the foreground.",
    "say": "Send one message to the running service and print the reply.",
    "claude": "Start an agent in this folder and attach to it.",
    "attach": "Open an agent's terminal.",
    "dashboard": "Print a link that signs a browser in to the dashboard.",
    "project": "Add, list and remove projects.",
    "host": "Add, list and remove other machines that agents run on.",
    "plan": "Show how plan files are read.",
    "teammate": "Give a GLM teammate a task in this project, and print its answer.",
    "roles": "List the GLM teammates' roles, or offer them to Claude Code.",
    "memory": "Read and write what each GLM role remembers in this project.",
    "pair": "Show a one-time link that lets a Telegram user in.",
    "parse": "Show what messages would be understood as, and do nothing.",
    "models": "Download the speech models and the sentence encoder now.",
    "service": "Run crewcall in the background, under systemd or launchd.",
    "doctor": "Check everything, and name the cure for each failure.",
}
# The others each have a module of their own name.
_MODULES = {
    **dict.fromkeys(("say", "attach", "claude", "teammate", "dashboard"), "clients"),
    **dict.fromkeys(("doctor", "pair", "models"), "setup"),
}
# Libraries load these if they can, for Telegram Passport and httpx's own command line. They would hold 12 MB for ever.
_UNUSED = ("cryptography", "httpx._main")


def _import_lean(module: str) -> object:
    hidden = [name for name in _UNUSED if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        return importlib.import_module(module)
    finally:
        for name in hidden:
            del sys.modules[name]


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            return None
        command: click.Command = getattr(_import_lean(f"bridge.cli.{_MODULES.get(cmd_name, cmd_name)}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(SUBCOMMANDS.items()))

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Exception as error:
            from bridge.cli.failures import explain

            if (explained := explain(error)) is None:
                raise
            raise explained from None


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="crewcall")
def main() -> None:
    """Run coding agents in tmux by Telegram voice note."""
    # Replies hold curly quotes and ticks, which must not be fatal in a locale that lacks them.
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding.lower() != "utf-8":
        sys.stdout.reconfigure(errors="replace")
