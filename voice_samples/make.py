"""Records the clips that labels.jsonl lists and this folder lacks: `python -m voice_samples.make`."""

from pathlib import Path

from benchmarks.speech.cases import read_cases
from benchmarks.speech.clips import VOICES, Studio
from tests.rig.recordings import synthetic_traffic


def main() -> None:
    folder = Path(__file__).parent
    studio = Studio(synthetic_traffic(), VOICES[:1])
    for number, case in enumerate(read_cases(folder / "labels.jsonl")):
        clip = folder / case["audio"]
        if not clip.exists():
            studio.record(number, case["said"], clip)
            print(clip.name)


if __name__ == "__main__":
    main()
