"""Why a host cannot be reached, from what `ssh` printed, with the cure."""

import re

from core.errors import OutOfReach


class Refusal(OutOfReach):
    """Only the person can mend it, and a server may ban an address that keeps on trying."""


_REFUSALS = {
    r"IDENTIFICATION HAS CHANGED|host key for .* has changed|REVOKED HOST KEY": (
        "{name}'s host key has changed.",
        "Find out why. If you expect it, run `{ssh}`, which says how to remove the old key, then accept the new one.",
    ),
    r"Host key verification failed|host key is known for": (
        "{name}'s host key is not known.",
        "Run `{ssh}` once, check the fingerprint, and accept it. ssh must keep it in a known_hosts file.",
    ),
    r"Permission denied \(|Too many authentication failures": (
        "{name} refused your key.",
        "`{ssh}` must work with no password or passphrase. Use `ssh-copy-id` for the key, or `ssh-add` to unlock it.",
    ),
    r"Bad configuration option|bad configuration options|Bad owner or permissions|Can't open user config": (
        "ssh cannot use its configuration: {said}",
        "Correct it until `{ssh}` works.",
    ),
}
_FAILURES = {
    r"Session open refused": ("{name} allows no sessions.", "Set MaxSessions to 1 or more in its sshd_config."),
    r"Could not resolve hostname": (
        "The name of {name} was not found.",
        "Check its spelling, your ssh configuration and your network, until `{ssh}` works.",
    ),
    r"Connection refused": ("{name} refused the connection.", "Check that sshd runs there, and on which port."),
    r"timed out|not responding": ("{name} is not answering.", "Check that it is on, and your network or VPN."),
    r"No route to host|Network is unreachable|Host is down": (
        "There is no route to {name}.",
        "Check that it is on, and your network or VPN.",
    ),
    r"crewcall: no temporary folder": (
        "Nothing can be written in {name}'s /tmp or /var/tmp.",
        "Make room in one of them.",
    ),
    r"/bin/sh:? .*(not found|No such file)|Unknown command.*/bin/sh": (
        "{name} has no /bin/sh.",
        "A host needs a POSIX shell, git and tmux.",
    ),
    r"Connection (to \S+ )?(closed|reset)|Broken pipe|closed by remote host": (
        "The connection to {name} was closed.",
        "Check that it is on, and your network or VPN.",
    ),
}
_NO_SHELL = ("{name} did not start a shell. {said}", "Check that `{ssh} /bin/sh -c date` prints the date.")


def explain(name: str, ssh: str, printed: str, *, was_open: bool) -> OutOfReach:
    """`ssh` is the command with which the person would log in."""
    if was_open:
        # The host's start-up files may have printed anything.
        printed = "not responding" if "not responding" in printed else "Connection closed"
    lines = [line for line in printed.splitlines() if line.strip()]
    said = "".join(filter(str.isprintable, lines[-1]))[:200] if lines else ""
    sort, words = next(
        (
            (sort, words)
            for sort, signs in ((Refusal, _REFUSALS), (OutOfReach, _FAILURES))
            for sign, words in signs.items()
            if re.search(sign, printed)
        ),
        (OutOfReach, _NO_SHELL),
    )
    return sort(name, *(sentence.format(name=name, ssh=ssh, said=said).strip() for sentence in words))
