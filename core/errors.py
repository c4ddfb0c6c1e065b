"""Failures that a person can act on. The class is the machine-readable name."""


class CrewError(Exception):
    def __init__(self, cause: str, cure: str = "") -> None:
        super().__init__(f"{cause} {cure}".strip())
        self.cause = cause
        self.cure = cure


class StoreUnusable(CrewError):
    pass


class UnknownProject(CrewError):
    pass


class UnknownHost(CrewError):
    pass


class HostRefused(CrewError):
    pass


class HostOutOfReach(CrewError):
    """New work is refused, where work on its way would wait."""


class NoHostFits(CrewError):
    pass


class ProjectPathGone(CrewError):
    pass


class ProjectNameRefused(CrewError):
    pass


class UnknownAgent(CrewError):
    pass


class AgentEnded(CrewError):
    pass


class AgentStillLive(CrewError):
    pass


class LimitExceeded(CrewError):
    pass


class EmptyText(CrewError):
    pass


class AnswerRefused(EmptyText):
    pass


class CoordinatorStopping(CrewError):
    pass


class RequestClosed(CrewError):
    pass


class ToolUnusable(CrewError):
    """tmux, git or Claude Code is missing, too old, logged out, or did not do as asked."""


class Refused(ToolUnusable):
    """The agent's program was reached, and would not do it. Trying again will not help."""


class GlmKeyMissing(ToolUnusable):
    def __init__(self) -> None:
        super().__init__("GLM needs a Z.ai key.", "Set Z_AI_API_KEY in crewcall's .env, and restart it.")


class GlmStaysHere(Refused):
    def __init__(self, host: str) -> None:
        cure = "The Z.ai key never leaves the machine that crewcall runs on. A GLM teammate can work there."
        super().__init__(f"An agent on {host} cannot run on GLM.", cure)


class OutOfReach(Exception):
    """The link to a host is down. It is no `CrewError` or `OSError`, which would be taken for news from the host."""

    def __init__(self, host: str, cause: str, cure: str = "", *, may_have_acted: bool = False) -> None:
        super().__init__(f"{cause} {cure}".strip())
        self.host = host
        self.cause = cause
        self.cure = cure
        self.may_have_acted = may_have_acted
        """False if the call was never sent."""
