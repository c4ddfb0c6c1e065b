import asyncio

import numpy as np
import pytest

from core.encoder import Encoder, download_encoder

pytestmark = pytest.mark.anyio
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
async def memory(memory_of, encoder, encoded):
    memory = memory_of(encoder=lambda texts: encoded.extend(texts) or encoder(texts))
    for fact in (PASSWORDS, PARCELS):
        await memory.write("semantic", fact)
    return memory


async def found(memory, task):
    return [entry.content for entry in await memory.search(task)]


async def test_meaning_finds_what_words_cannot_and_leaves_out_the_unrelated(memory, memory_of):
    assert await found(memory, CREDENTIALS) == [PASSWORDS]
    assert await found(memory, "Make the footer blue") == []
    assert await found(memory_of(), CREDENTIALS) == []
    assert await found(memory_of(), "hashing a password") == [PASSWORDS]


async def test_a_shared_word_finds_what_meaning_cannot(memory):
    await memory.write(
        "semantic", episode := "The spring catalogue was reprinted on matte paper, and Okafor signed it off."
    )
    assert await found(memory, "Rewrite the SQL migration runner in Rust and add retries, as Okafor asked") == [episode]


async def test_each_entry_is_encoded_once_however_many_ask(memory, encoded):
    await asyncio.gather(*(memory.index() for _ in range(4)))
    await memory.write("semantic", "Refunds take a week.")
    await memory.search(CREDENTIALS)
    assert sorted(encoded) == sorted([PASSWORDS, PARCELS, "Refunds take a week.", CREDENTIALS])


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.write_text("damaged"),
        lambda path: np.save(path, np.ones(2, [("key", "u8"), ("vector", "f2", (768,))])),
    ],
    ids=["damaged", "the released version's"],
)
async def test_a_vector_file_that_is_of_no_use_is_made_again(memory, tmp_path, spoil):
    await memory.index()
    (path,) = tmp_path.rglob("vectors.npy")
    sound = path.read_bytes()
    spoil(path)
    assert await found(memory, CREDENTIALS) == [PASSWORDS]
    assert path.read_bytes() == sound
