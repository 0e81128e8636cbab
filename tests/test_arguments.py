from pathlib import PureWindowsPath

import pytest

from doclea import DocleaError
from doclea.budget.limits import parse_limit_options
from doclea.requests import CodeRequest, ContextRequest, StoreRequest


@pytest.mark.parametrize(
    ("request_type", "given", "advice"),
    [
        (CodeRequest, {"query": "Basket"}, "did you mean 'symbol'"),
        (CodeRequest, {"relaton": "callers"}, "did you mean 'relation'"),
        (ContextRequest, {"query": "x", "paths": ["src"]}, "did you mean 'filters.paths'"),
        (ContextRequest, {"query": "x", "budget": 200}, "did you mean 'tokenBudget'"),
        (StoreRequest, {"content": "x", "files": ["a"]}, "did you mean 'relatedFiles'"),
        (ContextRequest, {"webResults": {"title": "", "url": "", "content": "", "score": 1}}, "'score'; leave it out"),
        (ContextRequest, {"tokenBudget": 100, "token_budget": 200}, "Give tokenBudget once"),
    ],
)
def test_an_error_points_to_the_argument_that_was_likely_meant(request_type, given, advice):
    with pytest.raises(DocleaError, match=advice):
        request_type.read(given)


def test_paths_and_nested_json_are_read_as_meant():
    assert StoreRequest.read({"relatedFiles": PureWindowsPath("src\\a.py")}).related_files == ["src/a.py"]
    assert parse_limit_options({"complexityMultipliers": '{"simple": 2}'}).complexity_multipliers.simple == 2
