"""Model files from the Hugging Face hub, by way of its cache in `HF_HOME`."""

import logging
import warnings
from functools import cache
from pathlib import Path
from types import ModuleType


@cache
def _client() -> ModuleType:
    """Imported on use, since that takes as long as loading Whisper, which seldom needs it."""
    import huggingface_hub.file_download

    # The client writes each retry and each bar straight to the terminal, over the chat's prompt.
    logging.getLogger("huggingface_hub").handlers = [logging.NullHandler()]
    warnings.filterwarnings("ignore", "Cannot (en|dis)able progress bars")
    client: ModuleType = huggingface_hub
    client.utils.disable_progress_bars()
    return client


def show_progress() -> None:
    _client().utils.enable_progress_bars()


def cached(repository: str, name: str) -> Path | None:
    try:
        found = _client().try_to_load_from_cache(repository, name)
    except ValueError:
        return None
    return Path(found) if isinstance(found, str) else None


def fetch(repository: str, name: str) -> Path:
    """The cached file, or else a download, which passes on the errors of whichever HTTP library the client uses."""
    return cached(repository, name) or Path(_client().hf_hub_download(repository, name))


def files_in(repository: str) -> list[str]:
    return list(_client().list_repo_files(repository))


def means_no_such_file(error: Exception) -> bool:
    """As against a hub that could not be reached."""
    errors = _client().errors
    is_unknown = isinstance(error, errors.RepositoryNotFoundError | errors.EntryNotFoundError | ValueError)
    return is_unknown and not isinstance(error, errors.LocalEntryNotFoundError)
