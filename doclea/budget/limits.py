"""How many documents and web results suit a budget and a question."""

import json
import math
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from doclea.errors import ArgumentError, nearest
from doclea.results import SectionLimits

Complexity = Literal["simple", "moderate", "complex"]

# Where the limits start when they are not to follow the budget.
_FIXED_DOCUMENTS, _FIXED_WEB_RESULTS = 10, 5

_Positive = Annotated[float, Field(gt=0, le=1_000_000, allow_inf_nan=False)]
CAPPED = AfterValidator(lambda count: min(count, 2**53 - 1))
"""A larger count can only mean "no limit", and would overflow a float or an index."""
_Count = Annotated[int, Field(ge=0), CAPPED]


class _Options(BaseModel):
    model_config = ConfigDict(frozen=True, alias_generator=to_camel, populate_by_name=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: object) -> object:
        if isinstance(given, str):
            with suppress(ValueError, RecursionError):
                given = json.loads(given)
        if isinstance(given, cls):
            return given
        if not isinstance(given, Mapping):
            raise ValueError("give a JSON object.")
        spelled = [to_camel(name) for name in cls.model_fields]
        for key in given:
            if key not in spelled and key not in cls.model_fields:
                raise ValueError(f"there is no key {str(key)[:80]!r}; did you mean {nearest(str(key), spelled)[0]!r}?")
        return {key: value for key, value in given.items() if value is not None}


class Multipliers(_Options):
    simple: _Positive = 0.7
    moderate: _Positive = 1.0
    complex: _Positive = 1.3


class LimitOptions(_Options):
    """Keys are camelCase or snake_case. `docs/budgets.md` explains them."""

    tokens_per_document_chunk: _Positive = 300
    tokens_per_web_result: _Positive = 400
    document_web_ratio: float = Field(default=0.6, ge=0, le=1, allow_inf_nan=False)
    complexity_multipliers: Multipliers = Multipliers()
    min_document_chunks: _Count = 3
    max_document_chunks: _Count = 30
    min_web_results: _Count = 2
    max_web_results: _Count = 15
    complexity: Complexity | None = None
    use_complexity_adjustments: bool = True
    use_token_budget_limits: bool = True

    @model_validator(mode="after")
    def _ordered_bounds(self) -> Self:
        for name, least, most in (
            ("DocumentChunks", self.min_document_chunks, self.max_document_chunks),
            ("WebResults", self.min_web_results, self.max_web_results),
        ):
            if least > most:
                raise ValueError(f"min{name} ({least}) is above max{name} ({most}); lower one or raise the other.")
        return self


def parse_limit_options(given: Mapping[str, Any] | None) -> LimitOptions:
    try:
        return LimitOptions.model_validate({} if given is None else given)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(["dynamicLimitOptions", *map(str, problem["loc"])])
        message = str(problem["ctx"]["error"]) if problem["type"] == "value_error" else f"{problem['msg']}."
        raise ArgumentError(place, message) from error


def dynamic_limits(
    complexity: Complexity, budget: int, options: LimitOptions, *, has_web_results: bool = True, enabled: bool = True
) -> SectionLimits:
    complexity = options.complexity or complexity
    if not enabled:
        reasoning = "Dynamic limits are off, so the maximums apply."
        return SectionLimits(options.max_document_chunks, options.max_web_results, complexity, reasoning)

    if options.use_token_budget_limits:
        ratio = _exact(options.document_web_ratio) if has_web_results else 1
        per_item = _exact(options.tokens_per_document_chunk) * ratio
        per_item += _exact(options.tokens_per_web_result) * (1 - ratio)
        items = budget // per_item
        documents = math.floor(items * ratio)
        web = items - documents
        steps = [f"{budget} tokens at {float(per_item):g} an item hold {_both(documents, web)}."]
    else:
        documents, web = _FIXED_DOCUMENTS, _FIXED_WEB_RESULTS
        steps = [f"The limits start from {_both(documents, web)}, whatever the budget."]

    if options.use_complexity_adjustments:
        multiplier = getattr(options.complexity_multipliers, complexity)
        documents, web = (math.floor(count * _exact(multiplier)) for count in (documents, web))
        steps.append(f"A {complexity} query multiplies them by {multiplier:g}, to {documents} and {web}.")

    clamped = (
        min(max(documents, options.min_document_chunks), options.max_document_chunks),
        min(max(web, options.min_web_results), options.max_web_results),
    )
    if clamped != (documents, web):
        steps.append(f"The minimums and maximums make that {clamped[0]} and {clamped[1]}.")
    return SectionLimits(*clamped, complexity, " ".join(steps))


def _exact(number: float) -> Fraction:
    """The decimal that was written. In floats, 90 times 0.7 rounds down to 62."""
    return Fraction(repr(number))


def _both(documents: int, web: int) -> str:
    return f"{documents} document chunks and {web} web results"
