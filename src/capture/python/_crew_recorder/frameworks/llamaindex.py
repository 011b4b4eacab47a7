"""LlamaIndex's agents get a tool's output in an event, and send the model only its text."""

from __future__ import annotations

from typing import Any

from .tool_failures import ToolFailure, follow_results


def _failure_in(event: Any) -> ToolFailure | None:
    output = event.tool_output
    return ToolFailure(event.tool_id, event.tool_name, output.content) if output.is_error else None


def patch(module: Any) -> None:
    follow_results(module, "ToolCallResult", _failure_in)
