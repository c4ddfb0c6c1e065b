from bridge.demo import sandbox
from tests.rig.kinds.adapter import Adapter


class Claude(Adapter):
    """Every rig has its environment and its model already."""

    permission_dialog = "Do you want to proceed"

    def __init__(self, rig):
        self._folder = rig.folder
        self.command, self.environment = (str(sandbox.bundled_claude()),), {}

    def trust(self, project):
        sandbox.trust(self._folder, project)
