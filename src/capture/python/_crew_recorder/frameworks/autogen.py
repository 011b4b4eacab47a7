"""AutoGen's results have `is_error`, which its clients leave out of the request."""

from __future__ import annotations

from typing import Any

from .tool_failures import ToolFailure, follow_results


def _failure_in(result: Any) -> ToolFailure | None:
    return ToolFailure(result.call_id, result.name, result.content) if result.is_error else None


def patch(module: Any) -> None:
    follow_results(module, "FunctionExecutionResult", _failure_in)
