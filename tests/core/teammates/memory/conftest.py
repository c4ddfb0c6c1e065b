from types import SimpleNamespace

import pytest

from core.hosts.local import LocalHost
from core.teammates.memory import Memory


@pytest.fixture
def memory_of(tmp_path):
    def memory_of(project="one", role="glm5-coder", scope="project", encoder=lambda texts: None):
        (tmp_path / project).mkdir(exist_ok=True)
        lender = SimpleNamespace(lend=lambda work: work(encoder))
        return Memory(LocalHost({}), tmp_path / project, role, scope, tmp_path / "home", lender)

    return memory_of
