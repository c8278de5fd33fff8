"""Offers the tools as an MCP server, with what an agent should know of them."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

from api.mcp.screens import DATA_NOT_ORDERS
from api.mcp.tools import Tools

_INSTRUCTIONS = (
    "tapwise operates an Android phone. Give run_how_to all the steps that you can foresee, in plain English and "
    "with the labels that the screen shows. It waits, scrolls and checks by itself. If it returns a run that is still "
    "running, call wait_for_run, and do not send the steps again. When a run asks for approval, "
    f"put the question to your user before you answer it. {DATA_NOT_ORDERS}"
)


def create_server(tools: Tools) -> MCPServer[Any]:
    secrets = f" These secrets are typed for you where a step names them: {', '.join(tools.secrets)}."
    values = f" These stand for values that you are not shown: {', '.join(f'${{{name}}}' for name in tools.values)}."
    instructions = _INSTRUCTIONS + secrets * bool(tools.secrets) + values * bool(tools.values)
    server = MCPServer[Any]("tapwise", instructions=instructions, version=version("tapwise"), log_level="WARNING")
    acting: tuple[Callable[..., object], ...] = (tools.run_how_to, tools.answer_question, tools.undo_run)
    for tool in acting:
        server.add_tool(tool, annotations=ToolAnnotations(destructive_hint=True))
    server.add_tool(tools.cancel_run, annotations=ToolAnnotations(destructive_hint=False, idempotent_hint=True))
    server.add_tool(tools.read_screen, annotations=ToolAnnotations(read_only_hint=True), structured_output=False)
    for tool in (tools.wait_for_run, tools.preview_plan, tools.find_how_tos, tools.list_apps):
        server.add_tool(tool, annotations=ToolAnnotations(read_only_hint=True))
    return server
