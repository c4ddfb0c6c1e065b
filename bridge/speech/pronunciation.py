"""English words to the IPA that Piper voices were trained on, without the GPL's espeak-ng.

The lexicon and the letter-to-sound model are the data of gruut (MIT).
"""

import base64
import re
import sqlite3
import tomllib
from importlib.resources import files
from pathlib import Path
from string import ascii_lowercase

import gruut_lang_en
import pycrfsuite

_ALPHABET = """ˈeɪ bˈiː sˈiː dˈiː ˈiː ˈɛf dʒˈiː ˈeɪtʃ ˈaɪ dʒˈeɪ kˈeɪ ˈɛl ˈɛm
ˈɛn ˈoʊ pˈiː kjˈuː ˈɑːɹ ˈɛs tˈiː jˈuː vˈiː dˈʌbəljˌuː ˈɛks wˈaɪ zˈiː"""
_LETTER_NAMES = dict(zip(ascii_lowercase, _ALPHABET.split(), strict=True))
_PREFIXES = {"un": "ʌn", "re": "ɹiː", "pre": "pɹiː", "sub": "sˈʌb", "dot": "dˈɑːt", "web": "wˈɛb"}
_LONGEST_INITIALS = 3
_LONGEST_WORD = 40
_SHORTEST_PART = 4
_CONTEXT_LETTERS = 3
_VOWEL = "[ˈˌ]?[aeiouæɐɑɒɔəɚɛɜɪʊʌᵻ]"
_TO_BRITISH = (
    ("ʔn̩", "tən"),
    ("[ɾʔ]", "t"),
    ("ᵻ", "ɪ"),
    ("æ", "a"),
    ("oʊ", "əʊ"),
    ("oː", "ɔː"),
    ("ɔ(?![ːɪ])", "ɒ"),
    (f"ɚɹ?(?={_VOWEL})", "əɹ"),
    ("ɚ", "ə"),
    (f"ɛɹ(?!{_VOWEL})", "eə"),
    (f"ɪɹ(?!{_VOWEL})", "iə"),
    (f"ʊɹ(?!{_VOWEL})", "ʊə"),
    (f"ɹ(?!{_VOWEL})", ""),
)


class Pronouncer:
    def __init__(self) -> None:
        folder = gruut_lang_en.get_lang_dir() / "espeak"
        self._lexicon = _indexed(folder / "lexicon.db")
        self._guesser = pycrfsuite.Tagger()
        self._guesser.open(str(folder / "g2p" / "model.crf"))
        self._jargon: dict[str, str] = tomllib.loads(files(__package__).joinpath("jargon.toml").read_text("utf-8"))

    def pronounce(self, word: str) -> str:
        """American IPA; empty for a word in another alphabet."""
        plain = re.sub(r"[^a-z']", "", word.lower())[:_LONGEST_WORD]
        if plain in self._jargon:
            return " ".join(
                _spelt(part) if part.isupper() else self._said(part) for part in self._jargon[plain].split()
            )
        if word.isupper() and 1 < len(plain) <= _LONGEST_INITIALS and "'" not in plain:
            return _spelt(plain)
        if listed := self._listed(plain):
            return listed
        if plain.endswith("'s"):
            return _possessive(self.pronounce(word[:-2]))
        if not re.search("[aeiouy]", plain):
            return _spelt(plain)
        return self._compound(plain) or self._guessed(plain)

    def _knows(self, word: str) -> bool:
        return word.lower() in self._jargon or bool(self._listed(word.lower()))

    def _said(self, word: str) -> str:
        return self._listed(word) or self._guessed(word)

    def _listed(self, word: str) -> str:
        row = self._lexicon.execute("SELECT sounds FROM words WHERE word = ?", (word,)).fetchone()
        # The lexicon ends some words with the flap that they have only before a vowel.
        return re.sub("ɾ$", "t", row[0]) if row else ""

    def _compound(self, word: str) -> str:
        """Words such as unmute, kubeflow and dotfiles are two parts run together."""
        for prefix, sounds in _PREFIXES.items():
            stem = word.removeprefix(prefix)
            if stem != word and len(stem) >= _SHORTEST_PART and self._knows(stem):
                return sounds + self.pronounce(stem)
        for cut in range(len(word) - 2, 1, -1):
            parts = word[:cut], word[cut:]
            if all(part in self._jargon or (len(part) >= _SHORTEST_PART and self._listed(part)) for part in parts):
                return " ".join(self.pronounce(part) for part in parts)
        return ""

    def _guessed(self, word: str) -> str:
        labels = self._guesser.tag(_letter_features(word))
        sounds = re.sub("[_|]", "", "".join(base64.b64decode(label).decode() for label in labels))
        # The model often leaves a word with no stress, which a voice then swallows.
        return sounds if "ˈ" in sounds else re.sub("ˌ?(?=[aeiouæɐɑɔəɚɛɜɪʊʌᵻ])", "ˈ", sounds, count=1)


def british(word: str, sounds: str) -> str:
    """The lexicon is American, but many Piper voices, American speakers among them, learnt from British IPA."""
    # American IPA has one vowel for "lot" and "palm"; only the spelling tells them apart.
    if re.search("o|wa|qua", word.lower()):
        sounds = re.sub("ɑː(?!ɹ)", "ɒ", sounds)
    if word.lower() in ("of", "what", "from", "was", "what's"):
        sounds = sounds.replace("ʌ", "ɒ")
    for pattern, replacement in _TO_BRITISH:
        sounds = re.sub(pattern, replacement, sounds)
    return sounds


def _indexed(lexicon: Path) -> sqlite3.Connection:
    """The file has no index. A copy with one takes 4 MB, a fraction of what a dict would."""
    connection = sqlite3.connect("file::memory:", uri=True, isolation_level=None, check_same_thread=False)
    connection.execute("ATTACH ? AS shipped", (f"{lexicon.as_uri()}?immutable=1",))
    connection.executescript("""
        CREATE TABLE words (word TEXT PRIMARY KEY, sounds TEXT) WITHOUT ROWID;
        INSERT OR IGNORE INTO words SELECT word, replace(phonemes, ' ', '') FROM word_phonemes WHERE pron_order = 0;
        DETACH shipped;
    """)
    return connection


def _letter_features(word: str) -> list[list[str]]:
    """Each letter and its neighbours, under the attribute names that the model was trained with."""
    coded = [base64.b64encode(letter.encode()).decode() for letter in word]
    offsets = range(-_CONTEXT_LETTERS, _CONTEXT_LETTERS + 1)
    features = [
        ["bias"]
        + [f"grapheme{f'{by:+}' if by else ''}:{coded[at + by]}" for by in offsets if 0 <= at + by < len(coded)]
        for at in range(len(coded))
    ]
    features[0].append("begin")
    features[-1].append("end")
    return features


def _spelt(word: str) -> str:
    return " ".join(_LETTER_NAMES.get(letter, "") for letter in word.lower())


def _possessive(sounds: str) -> str:
    if sounds.endswith(("s", "z", "ʃ", "ʒ")):
        return f"{sounds}ɪz"
    return sounds + ("s" if sounds.endswith(("p", "t", "k", "f", "θ")) else "z")
