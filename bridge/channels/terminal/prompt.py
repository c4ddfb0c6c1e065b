"""The chat prompt that `crewcall run` shows in a terminal."""

from prompt_toolkit import PromptSession
from prompt_toolkit.patch_stdout import patch_stdout

from bridge.channels.terminal.channel import TerminalChannel


def greeting(on_quit: str = "leaves agents running") -> str:
    return f"Type a command, or “help”. Ctrl-C quits, and {on_quit}."


async def chat(channel: TerminalChannel) -> None:
    """Returns on Ctrl-C or Ctrl-D."""
    session: PromptSession[str] = PromptSession("you> ")
    with patch_stdout(raw=True), channel.reading(lambda words: print(f"{words}\n")):
        while True:
            try:
                text = await session.prompt_async(set_exception_handler=False)
            except (EOFError, KeyboardInterrupt):
                return
            if text.strip():
                channel.say(text)
