import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bridge.channels.telegram.layout import Piece, pieces
from bridge.channels.telegram.styled_text import is_blank, printable
from tests.rig.telegram.rules import checked_text

SYNTAX = ["**", "*", "_", "`", "```", "~~", "\n", "\n\n", "> ", "- ", "# ", "|", "\n|-|-|\n", "    ", "\t", " ", "\\"]
HAZARDS = [
    "<b>",
    "</pre>",
    "&",
    "&amp;",
    "&#9;",
    "[",
    "](",
    ")",
    "](https://example.com/?a&b)",
    "\x1b[31m",
    "😀",
    "a.md",
]
MARKER = "ж"

fragments = st.sampled_from([*SYNTAX, *HAZARDS, MARKER, MARKER]) | st.text(max_size=5)
passages = st.lists(fragments, max_size=25).map("".join)
texts = st.builds(lambda start, middle, times: start + middle * times, passages, passages, st.sampled_from([1, 3, 200]))
seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))


def accepted_text(sent):
    for piece in sent:
        assert checked_text(piece.html, "HTML").text == piece.plain
        checked_text(piece.plain, None)
    return "".join(piece.plain for piece in sent)


def visible(text):
    return [character for character in text if not is_blank(character)]


@seeded
@given(passages, texts, st.sampled_from(["plain", "code"]))
def test_telegram_accepts_any_text_and_nothing_is_lost(headline, detail, form):
    assert visible(accepted_text(pieces(headline, detail, form))) == visible(printable(headline) + printable(detail))


@seeded
@given(texts)
def test_telegram_accepts_any_markdown_and_no_word_is_lost(detail):
    sent = pieces("", detail, "markdown")
    accepted_text(sent)
    html = "".join(piece.html for piece in sent)
    assert html.count(MARKER) + html.count("%D0%B6") >= printable(detail).count(MARKER)


def test_what_was_heard_comes_first_then_the_headline_then_the_detail():
    assert pieces("A < B", "x & y", heard="check\nit") == [
        Piece("<i>“check it”</i>\nA &lt; B\n\nx &amp; y", "“check it”\nA < B\n\nx & y")
    ]


def test_a_long_transcript_is_shortened():
    (piece,) = pieces("Sent", heard="word " * 2000)
    assert len(piece.plain) < 320
    assert piece.plain.endswith("word…”\nSent")


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("# Title\n\n**a** *b* ~~c~~ `d`", "<b>Title</b>\n\n<b>a</b> <i>b</i> <s>c</s> <code>d</code>"),
        ("- a\n  - b\n\n3. c\n4. d", "• a\n   • b\n\n3. c\n4. d"),
        ("> a\n> > b", "<blockquote>a\n\nb</blockquote>"),
        ("```py\na < b\n```", '<pre><code class="language-py">a &lt; b</code></pre>'),
        ("[a.md](https://example.com/?a&b)", '<a href="https://example.com/?a&amp;b">a.md</a>'),
        ("[the guide](docs/guide.md)", "the guide (<code>docs/guide.md</code>)"),
        ("<script>x</script>", "&lt;script&gt;x&lt;/script&gt;"),
        ("|a|bb|\n|-|-|\n|ccc|d|", "<pre>a    bb\n---  --\nccc  d</pre>"),
        (f"|a|b|\n|-|-|\n|c|{'d' * 60}|", f"a: c\nb: {'d' * 60}"),
        ("|a|\n|-|\n|b|c|", "<pre>|a|\n|-|\n|b|c|</pre>"),
        ("**see README.md now**", "<b>see </b><code>README.md</code><b> now</b>"),
        ("core/__init__.py:12", "<code>core/__init__.py:12</code>"),
    ],
)
def test_markdown_becomes_telegram_html(markdown, html):
    assert [piece.html for piece in pieces("", markdown, "markdown")] == [html]


def test_file_names_become_code_but_addresses_and_numbers_do_not():
    others = "e.g. 3.11, https://example.com/a.md or pat@example.com"
    assert pieces("Ran deploy.sh.", others)[0].html == f"Ran <code>deploy.sh</code>.\n\n{others}"


def test_terminal_codes_are_removed():
    assert pieces("", "\x1b[1;31mred\x1b[0m\x07\tb\r\nc", "code")[0].html == "<pre>red b\nc</pre>"


@pytest.mark.parametrize("gap", ["\n\n", "\n", " "])
def test_long_text_is_cut_at_the_widest_gap(gap):
    unit = {"\n\n": "one two\nthree four", "\n": "one two", " ": "word"}[gap]
    sent = pieces("", gap.join([unit] * 2000), "code")
    assert len(sent) > 1
    assert all(re.fullmatch(f"<pre>{unit}({gap}{unit})*</pre>", piece.html) for piece in sent)


@pytest.mark.parametrize(
    "markdown", ["> " * 500 + "deep", "*" * 5000 + "deep" + "*" * 5000, "![" * 900 + "deep" + "](a)" * 900]
)
def test_absurd_nesting_loses_no_words(markdown):
    assert "deep" in accepted_text(pieces("", markdown, "markdown"))


def test_nothing_visible_makes_no_message():
    assert pieces(" ", "\u200b\n\x1b[0m") == []
