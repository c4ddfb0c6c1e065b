"""Runs a program on a host, as `core.hosts.programs` does here."""

import asyncio
import contextlib
import math
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from core.errors import OutOfReach, ToolUnusable
from core.hosts.programs import KEPT_ERRORS, Ending, Finished, Keep, too_much, too_slow
from core.hosts.ssh import transfers
from core.hosts.ssh.link import FRESH_SECONDS, LATE, MOST_AT_ONCE, Answer, Link
from core.hosts.ssh.shell import exporting, is_exportable, place, quote

# One that changes things may still be on its way, so its caller waits until it can no longer start.
_ENDING_SECONDS = {Ending.KILLED: 1, Ending.TERMINATED: FRESH_SECONDS + 2, Ending.FINISHED: 12}
_SPARE_SECONDS = 60


async def run_program(
    link: Link,
    words: Sequence[str],
    folder: Path | None,
    variables: Mapping[str, str | None],
    *,
    seconds: float,
    stdin: bytes,
    keep: Keep,
    ending: Ending,
) -> Finished:
    name, number = Path(words[0]).name, link.number()
    async with transfers.source(link, stdin) as source:
        script = _starting(link, words, folder, variables, source if stdin else None)
        try:
            answer = await _outcome(link, script, number, seconds, keep, ending)
            if answer == LATE:
                raise too_slow(name, seconds)
            with link.reading():
                told, output = answer.body.split(link.divider.encode())
                fate, printed = told.split(b"\n", 1)
            errors = printed[-KEPT_ERRORS:].decode(errors="replace")
            if fate == b"unstarted":
                raise ToolUnusable(f"{name} cannot be run.", errors.strip())
            if keep.size >= len(output) > MOST_AT_ONCE:
                take = f"{'tail' if keep.part == 'end' else 'head'} -c {keep.size + 1} {link.folder}/{number}.out"
                try:
                    output = await transfers.fetch(link, take, keep.size + 1)
                except OutOfReach as error:
                    error.may_have_acted = True
                    raise
        except (ToolUnusable, OutOfReach):
            link.litter.append(number)
            raise
        link.litter.append(number)
    is_cut = len(output) > keep.size
    if is_cut and keep.part == "all":
        raise too_much(name, keep)
    had_enough = is_cut and keep.part == "start"
    if fate == b"ended" and not had_enough:
        raise too_slow(name, seconds)
    kept = output[-keep.size :] if keep.part == "end" else output[: keep.size]
    return Finished(0 if had_enough else answer.status, kept.decode(errors="surrogateescape"), errors, is_cut)


async def _outcome(link: Link, script: str, number: int, seconds: float, keep: Keep, ending: Ending) -> Answer:
    """The host keeps the time limit too, to the second, in case we are gone."""

    unwanted = asyncio.Event()

    def give_up() -> None:
        unwanted.set()
        with contextlib.suppress(OutOfReach):
            link.send(f'true >"$own/{number}.unwanted"')

    options = f"{math.ceil(seconds)} {ending.name} {keep.part} {keep.size}"
    asking = link.begin(
        script, "job", acts=True, number=number, options=options, seconds=seconds + _SPARE_SECONDS, unwanted=unwanted
    )
    timer = asyncio.get_running_loop().call_later(seconds, give_up)
    try:
        return await asyncio.shield(asking)
    except asyncio.CancelledError:
        give_up()
        asking.add_done_callback(lambda _: link.litter.append(number))
        await asyncio.wait([asking], timeout=_ENDING_SECONDS[ending])
        raise
    finally:
        timer.cancel()


def _starting(
    link: Link, words: Sequence[str], folder: Path | None, variables: Mapping[str, str | None], source: str | None
) -> str:
    def or_else(reason: str) -> str:
        return f"|| {{ printf %s {quote(reason)} >&2; true >$job.unstarted; exit; }}"

    wanted = {**link.environment, **variables}
    odd = [f"{name}={value}" for name, value in wanted.items() if value is not None and not is_exportable(name)]
    steps = []
    if source:
        steps.append(f"{source} >$job.in 2>/dev/null {or_else('No space left on device')}; exec <$job.in")
    if folder:
        steps.append(f"cd -P {place(folder)} 2>/dev/null {or_else(f'No such file or directory: {folder}')}")
    path = wanted.get("PATH") or os.defpath
    steps += [
        f"find_program {quote(words[0], path)} {or_else(f'No such file or directory: {words[0]}')}",
        f'set -- "$found" {quote(*words[1:])}',
        # env would take such a name for a variable.
        """case $1 in *=*) set -- /bin/sh -c 'exec "$@"' sh "$@" ;; esac""",
        # Our own variables are used before the person's are set, since they may have the same names.
        f'set -- $new_group $plain_signals -- {quote(*odd)} "$@"',
        f'as_the_person; {exporting(variables)}exec "$@"',
    ]
    return "\n".join(steps)
