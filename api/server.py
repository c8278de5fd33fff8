"""The HTTP service: its application, and a server that ends runs cleanly when it stops."""

import asyncio
import socket

import uvicorn
from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline

from agent.runs.service import Service
from api import front_end
from api.access import Access
from api.console import add_console
from api.refusals import add_refusals
from api.routes import VERSION, Engine, router


def create_app(engine: Engine, token: str | None = None) -> FastAPI:
    app: FastAPI = FastAPIOffline(
        title="tapwise",
        summary="Does on an Android phone what a written how-to says.",
        version=VERSION,
        redoc_url=None,
    )
    app.state.engine = engine
    # Access checks the token. This only tells the OpenAPI page to offer a field for it.
    app.include_router(router, dependencies=[Depends(HTTPBearer(auto_error=False))] if token else [])
    if isinstance(engine.service, Service):
        app.include_router(front_end.router)
    add_console(app)
    app.add_middleware(Access, token=token)
    add_refusals(app)
    return app


class Server(uvicorn.Server):
    def __init__(self, engine: Engine, token: str | None = None) -> None:
        # Longer than clients keep an idle connection, so that a POST is never sent into one that is closing.
        super().__init__(uvicorn.Config(create_app(engine, token), log_level="warning", timeout_keep_alive=75))
        self._engine = engine

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Uvicorn waits for open requests, and those wait for their runs.
        await asyncio.to_thread(self._engine.service.interrupt)
        await super().shutdown(sockets)
