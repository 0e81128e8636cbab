"""Getting a model's files from the Hugging Face cache, or else from the hub."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar
from urllib.parse import urlsplit

from doclea.errors import DocleaError

Opened = TypeVar("Opened")

_ANSWER_SECONDS = 10.0


def open_model_file(model: str, name: str, open_file: Callable[[str], Opened]) -> Opened:
    """A file that is already here is used without asking the hub. A damaged one is downloaded again."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    is_here = isinstance(cached := try_to_load_from_cache(model, name), str)
    if is_here:
        with suppress(Exception):  # The tokenizer and the runtime raise nothing narrower.
            return open_file(str(cached))
    try:
        check_hub(model, name)
    except DocleaError as error:
        raise DocleaError(f"{name} is {'damaged' if is_here else 'not downloaded'}, and {error}") from error
    return open_file(hf_hub_download(model, name, force_download=is_here))


def check_hub(model: str, name: str) -> None:
    """Ask once. A download would try for half a minute or more before it gave up, in every command."""
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    if constants.HF_HUB_OFFLINE:
        raise DocleaError("HF_HUB_OFFLINE forbids a download")
    address = hf_hub_url(model, name)
    try:
        # A hub that answers with an error is there, and the download will explain or outlast the error.
        with suppress(HfHubHTTPError):
            get_hf_file_metadata(address, timeout=_ANSWER_SECONDS)
    except Exception as error:  # Each release of the hub's client has another HTTP library.
        raise DocleaError(f"{urlsplit(address).hostname} cannot be reached ({error})") from error
