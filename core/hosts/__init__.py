from core.hosts.host import LOCAL, Host
from core.hosts.programs import Finished
from core.hosts.tmux import Pane, Tmux

__all__ = ["LOCAL", "Finished", "Host", "Pane", "Tmux"]
