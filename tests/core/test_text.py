import pytest

from core.text import decode_text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('"dependencies": []}],\n   façade 掂绷宠跪\n', "utf-8"),
        ("# Plan\n\x1b[31m- [ ] b\x1b[0m\n", "utf-8"),
        ("- [ ] e\0\n\x1b[31m", "utf-8"),
        ("- [ ] *ps_0\x1b[31m\n", "utf-8-sig"),
        ("- [ ] prompts for user\x1b[31m", "utf-16"),
        ("- [ ] Café\n", "utf-16-be"),
        ("- [ ] Café “menu”\n", "cp1252"),
    ],
)
def test_text_that_is_not_prose_is_read_as_it_was_saved(text, encoding):
    assert decode_text(text.encode(encoding)).text == text
