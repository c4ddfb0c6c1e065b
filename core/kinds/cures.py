"""Words for a cure that depends on which host the program is on."""

from core.hosts import LOCAL, Host


def at_its_desk(host: Host) -> str:
    return "At the desk" if host.name == LOCAL else f"On {host.name}"


def how_to_install(host: Host, kind: str, command: str) -> str:
    if host.name == LOCAL:
        return f"Install it with `{command}`, or set CREWCALL_{kind.upper()}_COMMAND."
    return f"On {host.name}, run `{command}`. Or give `crewcall host add` its path there, with --{kind}-command."
