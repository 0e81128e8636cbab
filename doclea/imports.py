"""Importing libraries that define hundreds of pydantic models, of which a run uses a handful."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from threading import RLock

import pydantic

_changing_defaults = RLock()


@contextmanager
def validators_deferred() -> Iterator[None]:
    """What is defined meanwhile builds its validator at first use, which saves up to half of the import's time."""
    with _changing_defaults:
        defaults, validate_call = pydantic.BaseModel.model_config, pydantic.validate_call
        pydantic.BaseModel.model_config = {**defaults, "defer_build": True}
        pydantic.validate_call = partial(validate_call, config={"defer_build": True})  # type: ignore[assignment]
        try:
            yield
        finally:
            pydantic.BaseModel.model_config, pydantic.validate_call = defaults, validate_call
