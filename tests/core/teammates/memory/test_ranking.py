from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from core.encoder import Encoder, download_encoder

PASSWORDS, PARCELS = "Passwords are hashed with argon2id.", "Parcels leave at noon."
CREDENTIALS = "How are login credentials protected?"


@pytest.fixture(scope="module")
def encoder():
    download_encoder()
    return Encoder()


@pytest.fixture
def encoded():
    return []


@pytest.fixture
def memory(memory_of, encoder, encoded):
    memory = memory_of(encoder=lambda texts: encoded.extend(texts) or encoder(texts))
    for fact in (PASSWORDS, PARCELS):
        memory.write("semantic", fact)
    return memory


def found(memory, task):
    return [entry.content for entry in memory.search(task)]


def test_meaning_finds_what_words_cannot_and_leaves_out_the_unrelated(memory, memory_of):
    assert found(memory, CREDENTIALS) == [PASSWORDS]
    assert found(memory, "Make the footer blue") == []
    assert found(memory_of(), CREDENTIALS) == []
    assert found(memory_of(), "hashing a password") == [PASSWORDS]


def test_a_shared_word_finds_what_meaning_cannot(memory):
    memory.write("semantic", episode := "The spring catalogue was reprinted on matte paper, and Okafor signed it off.")
    assert found(memory, "Rewrite the SQL migration runner in Rust and add retries, as Okafor asked") == [episode]


def test_each_entry_is_encoded_once_however_many_ask(memory, encoded):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: memory.index(), range(4)))
    memory.write("semantic", "Refunds take a week.")
    memory.search(CREDENTIALS)
    assert sorted(encoded) == sorted([PASSWORDS, PARCELS, "Refunds take a week.", CREDENTIALS])


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.write_text("damaged"),
        lambda path: np.save(path, np.ones(2, [("key", "u8"), ("vector", "f2", (768,))])),
    ],
    ids=["damaged", "the released version's"],
)
def test_a_vector_file_that_is_of_no_use_is_made_again(memory, tmp_path, spoil):
    memory.index()
    (path,) = tmp_path.rglob("vectors.npy")
    sound = path.read_bytes()
    spoil(path)
    assert found(memory, CREDENTIALS) == [PASSWORDS]
    assert path.read_bytes() == sound
