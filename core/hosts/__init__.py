from core.hosts.host import Finished, Host
from core.hosts.tmux import Pane, Tmux

__all__ = ["Finished", "Host", "Pane", "Tmux"]
