from core.hosts.host import Host
from core.hosts.programs import Finished
from core.hosts.tmux import Pane, Tmux

__all__ = ["Finished", "Host", "Pane", "Tmux"]
