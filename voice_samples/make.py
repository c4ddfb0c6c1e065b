"""Records the clips that are listed and missing: `python -m voice_samples.make`."""

from pathlib import Path

from benchmarks.speech.cases import read_cases
from benchmarks.speech.clips import VOICES, Studio
from tests.rig.recordings import recording_of, synthetic_traffic


def main() -> None:
    folder = Path(__file__).parent
    studio = Studio(synthetic_traffic(), VOICES[:1])
    clips = {folder / case["audio"]: case["said"] for case in read_cases(folder / "labels.jsonl")}
    clips |= {recording_of(line): line for line in (folder / "day/lines.txt").read_text("utf-8").splitlines()}
    for number, (clip, said) in enumerate(clips.items()):
        if not clip.exists():
            studio.record(number, said, clip)
            print(clip.name)


if __name__ == "__main__":
    main()
