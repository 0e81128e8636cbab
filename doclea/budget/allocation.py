"""A model's window, divided between the parts of a prompt."""

from collections.abc import Mapping
from types import MappingProxyType

from doclea.budget.windows import context_window, least_response
from doclea.errors import ArgumentError, DocleaError, nearest
from doclea.results import Budget
from doclea.settings import MIN_TOKEN_BUDGET

MIN_TOTAL_TOKENS = 1000

CATEGORIES = ("system", "context", "user", "response")
PRESETS = {
    "balanced": (15, 50, 15, 20),
    "contextHeavy": (10, 60, 10, 20),
    "conservative": (10, 40, 15, 35),
    "chat": (20, 30, 20, 30),
}


def allocate(
    *,
    model: str | None = None,
    total_tokens: int | None = None,
    preset: str = "balanced",
    overrides: Mapping[str, int] | None = None,
    model_windows: Mapping[str, int] = MappingProxyType({}),
) -> Budget:
    """`total_tokens` wins over `model`. Categories without an override share the rest in the preset's proportions."""
    preset = _preset_named(preset)
    fixed = {_category_named(name): _tokens(value, f"overrides.{name}", 0) for name, value in (overrides or {}).items()}
    total = _total(model, total_tokens, model_windows)
    if (given := sum(fixed.values())) > total:
        raise DocleaError(f"The overrides add up to {given}, more than the total of {total}; lower them.")

    parts = _shared_out(total, preset, fixed)
    if model and total_tokens is None and parts["response"] < (least := least_response(model, total)):
        if (asked := given - fixed.get("response", 0)) > total - least:
            raise DocleaError(f"The overrides give {asked} tokens of input, and {model} accepts {total - least}.")
        # A response that was asked to be smaller stays so, and the room that nothing can use leaves the total.
        response = fixed.get("response", least)
        total -= least - response
        parts = _shared_out(total, preset, fixed | {"response": response})
    if parts["context"] < MIN_TOKEN_BUDGET:
        raise DocleaError(
            f"The overrides leave {parts['context']} tokens for context, which needs at least {MIN_TOKEN_BUDGET}; "
            "give it more."
        )
    return Budget(total=total, preset=preset, model=model, limits=None, **parts)


def _shared_out(total: int, preset: str, fixed: dict[str, int]) -> dict[str, int]:
    left = total - sum(fixed.values())
    shares = {name: share for name, share in zip(CATEGORIES, PRESETS[preset], strict=True) if name not in fixed}
    parts = fixed | {name: left * share // sum(shares.values()) for name, share in shares.items()}
    # An overridden context stays as given while another part can take what rounding left.
    taker = "context" if "context" in shares or not shares else list(shares)[-1]
    parts[taker] += total - sum(parts.values())
    return parts


def _total(model: str | None, total_tokens: int | None, model_windows: Mapping[str, int]) -> int:
    if total_tokens is not None:
        return _tokens(total_tokens, "totalTokens", MIN_TOTAL_TOKENS)
    if not model or model.isspace():
        raise ArgumentError("totalTokens", "give either it or a model, such as gpt-4o.")
    window = context_window(model, model_windows)
    if window < MIN_TOTAL_TOKENS:
        raise DocleaError(f"The window of {model} is {window} tokens; pass totalTokens of {MIN_TOTAL_TOKENS} or more.")
    return window


def _tokens(value: object, name: str, least: int) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int) or value < least:
        raise ArgumentError(name, f"make it a whole number of tokens, at least {least}.")
    return value


def _preset_named(name: str) -> str:
    spellings = {preset.lower(): preset for preset in PRESETS}
    if preset := spellings.get(name.lower().replace("_", "").replace("-", "")):
        return preset
    raise DocleaError(f"There is no preset {name[:80]!r}; use one of {', '.join(PRESETS)}.")


def _category_named(name: str) -> str:
    if name not in CATEGORIES:
        raise DocleaError(
            f"There is no category {name[:80]!r} in overrides; did you mean {nearest(name, CATEGORIES)[0]!r}? "
            f"They are {', '.join(CATEGORIES)}."
        )
    return name
