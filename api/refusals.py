"""Errors as HTTP replies. None repeats the request, which may hold a secret."""

from collections.abc import Sequence

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from emulator.errors import TapwiseError

_STATUS = {
    "unknown_device": 404,
    "unknown_run": 404,
    "unknown_screen": 404,
    "no_device": 409,
    "device_busy": 409,
    "no_screen": 409,
    "nothing_to_undo": 409,
    "not_mendable": 409,
    "already_mended": 409,
    "phone_moved": 409,
    "not_a_demo": 409,
    "no_library": 409,
    "already_saved": 409,
    "run_active": 409,
    "stale_question": 409,
    "body_too_large": 413,
    "screen_too_large": 413,
    "screenshot_too_large": 413,
    "queue_full": 429,
    "device_unavailable": 503,
    "fleet_unavailable": 503,
    "shutting_down": 503,
    "journal_unavailable": 507,
}
_CODES = {400: "invalid_request", 404: "unknown_path", 405: "wrong_method"}


def refusal(status: int, code: str, detail: str, headers: dict[str, str] | None = None) -> JSONResponse:
    # A field's name comes from the caller, and may hold half of a surrogate pair.
    return JSONResponse({"code": code, "detail": detail.encode(errors="replace").decode()}, status, headers)


def _place(path: Sequence[object]) -> str:
    return ".".join(str(part)[:100] for part in path)[:100]


def add_refusals(app: FastAPI) -> None:
    @app.exception_handler(TapwiseError)
    async def known(_: Request, error: TapwiseError) -> JSONResponse:
        status = _STATUS.get(error.code, 422)
        return refusal(status, error.code, str(error), {"Retry-After": "5"} if status in (429, 503) else None)

    @app.exception_handler(HTTPException)
    async def unrouted(_: Request, error: HTTPException) -> JSONResponse:
        code = _CODES.get(error.status_code, "error")
        return refusal(error.status_code, code, error.detail, dict(error.headers or {}))

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        faults = [f"{_place(fault['loc'])}: {fault['msg']}" for fault in error.errors()[:5]]
        hint = " Send JSON, with Content-Type: application/json." if isinstance(error.body, bytes) else ""
        return refusal(422, "invalid_request", f"{'; '.join(faults)}.{hint}")
