import json

import pytest

from core.hosts.local import LocalHost
from core.kinds.claude.keys import read_keys


@pytest.mark.anyio
@pytest.mark.parametrize(("context", "can_stash"), [("Chat", False), ("Global", False), ("Autocomplete", True)])
async def test_a_key_that_is_bound_to_something_else_in_the_input_box_is_not_pressed(tmp_path, context, can_stash):
    block = {"context": context, "bindings": {"ctrl+s": "app:toggleTodos"}}
    (tmp_path / "keybindings.json").write_text(json.dumps({"bindings": [block]}))
    keys = await read_keys(LocalHost({"CLAUDE_CONFIG_DIR": str(tmp_path)}))
    assert keys.submit and bool(keys.stash) is can_stash
