"""`allocate_budget`, which needs no project."""

from msgspec.structs import replace

from doclea.budget.allocation import allocate
from doclea.budget.limits import dynamic_limits, parse_limit_options
from doclea.query import read_query
from doclea.requests import BudgetRequest
from doclea.results import Budget
from doclea.settings import Settings


def allocate_budget(request: BudgetRequest, settings: Settings) -> Budget:
    options = parse_limit_options(request.dynamic_limit_options)
    allocation = allocate(
        model=request.model,
        total_tokens=request.total_tokens,
        preset=request.preset,
        overrides=request.overrides,
        model_windows=settings.model_windows,
    )
    if not request.query:
        return allocation
    return replace(allocation, limits=dynamic_limits(read_query(request.query).complexity, allocation.context, options))
