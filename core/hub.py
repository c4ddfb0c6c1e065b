"""Model files from the Hugging Face hub, by way of its cache in `HF_HOME`."""

import logging
import warnings
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.utils.tqdm import disable_progress_bars, enable_progress_bars

# The hub's client writes each retry and each bar straight to the terminal, over the chat's prompt.
logging.getLogger("huggingface_hub").handlers = [logging.NullHandler()]
warnings.filterwarnings("ignore", "Cannot (en|dis)able progress bars")
disable_progress_bars()


def show_progress() -> None:
    enable_progress_bars()


def cached(repository: str, name: str) -> Path | None:
    try:
        found = try_to_load_from_cache(repository, name)
    except ValueError:
        return None
    return Path(found) if isinstance(found, str) else None


def fetch(repository: str, name: str) -> Path:
    """The cached file, or else a download, which passes on the errors of whichever HTTP library the client uses."""
    return cached(repository, name) or Path(hf_hub_download(repository, name))
