"""How many voice notes are understood, and what runs when nobody is talking to the bot."""

from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.speech.cases import UNDERSTOOD, VERDICTS, Case, verdict
from benchmarks.speech.public import has_street_noise, people_talking, street_noise
from bridge.speech.audio import SAMPLE_RATE, encode_voice_note
from bridge.speech.errors import NothingHeard
from bridge.speech.transcriber import Transcriber
from bridge.speech.understanding import understand_audio
from intents import RISKY, Outcome, Reading, World, understand

_NOISE_SLICE = 2 * SAMPLE_RATE


def heard(transcriber: Transcriber, clip: Path, world: World) -> tuple[str, Reading]:
    try:
        return understand_audio(transcriber, clip, world)
    except NothingHeard:
        return "", Reading(Outcome.NONE)


def report_voice_notes(transcriber: Transcriber, cases: list[Case], world: World, show_misses: bool) -> None:
    rows = {name: Counter[str]() for name in ("all", "quiet", "in noise", "first pass alone", "perfect transcript")}
    for case in cases:
        text, reading = heard(transcriber, case["clip"], world)
        result = verdict(case["expect"], reading, world)
        rows["all"][result] += 1
        rows["in noise" if case["noisy"] else "quiet"][result] += 1
        for name, words in (("first pass alone", text), ("perfect transcript", case["text"])):
            rows[name][verdict(case["expect"], understand(words, world, spoken=True), world)] += 1
        if show_misses and result not in UNDERSTOOD:
            print(f"{result}: {case['text']!r} heard as {text!r}, {reading.outcome}")
    print(f"\n| synthetic voice notes | clips | understood | {' | '.join(VERDICTS)} |\n{'|---' * 8}|")
    for name, counts in rows.items():
        share = sum(counts[each] for each in UNDERSTOOD) / max(counts.total(), 1)
        print(f"| {name} | {counts.total()} | {share:.1%} | {' | '.join(str(counts[each]) for each in VERDICTS)} |")


def report_non_commands(transcriber: Transcriber, world: World, scratch: Path) -> None:
    groups = {f"{'street' if has_street_noise() else 'synthetic'} noise, and silence": _noise_clips(scratch)}
    if people := people_talking():
        groups["real people"] = people
    else:
        print("\nReal people's speech is skipped: set PUBLIC_SPEECH to a folder of FLAC recordings.")
    print(f"\n| not talking to the bot | clips | gave text | asked | ran | ran a risky command |\n{'|---' * 6}|")
    for name, clips in groups.items():
        results = [heard(transcriber, clip, world) for clip in clips]
        ran = [reading for _, reading in results if reading.outcome is Outcome.RUN]
        asked = sum(reading.outcome in (Outcome.CONFIRM, Outcome.CLARIFY) for _, reading in results)
        risky = sum(any(command.intent in RISKY for command in reading.commands) for reading in ran)
        print(f"| {name} | {len(clips)} | {sum(bool(text) for text, _ in results)} | {asked} | {len(ran)} | {risky} |")


def _noise_clips(folder: Path) -> list[Path]:
    noise = street_noise()
    slices = [noise[start : start + _NOISE_SLICE] for start in range(0, len(noise) - _NOISE_SLICE + 1, _NOISE_SLICE)]
    clips = []
    for number, samples in enumerate([noise, *slices, np.zeros(_NOISE_SLICE, np.float32)]):
        clips.append(folder / f"noise-{number}.ogg")
        clips[-1].write_bytes(encode_voice_note(samples, SAMPLE_RATE))
    return clips
