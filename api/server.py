"""The HTTP service: its application, and a server that ends runs cleanly when it stops."""

import asyncio
import socket

import uvicorn
from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline

from agent.runs.service import Service
from api import devices, front_end, goals, mending
from api.access.bodies import Bodies
from api.access.callers import Access
from api.console import add_console
from api.listening import server_config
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
    for routes in (router, mending.router, devices.router, goals.router):
        app.include_router(routes, dependencies=[Depends(HTTPBearer(auto_error=False))] if token else [])
    if isinstance(engine.service, Service):
        app.include_router(front_end.router)
    add_console(app)
    app.state.closing = asyncio.Event()
    app.add_middleware(Bodies, closing=app.state.closing)
    app.add_middleware(Access, token=token)
    add_refusals(app)
    return app


class Server(uvicorn.Server):
    def __init__(self, engine: Engine, token: str | None = None) -> None:
        self._engine, self._app = engine, create_app(engine, token)
        super().__init__(server_config(self._app))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._app.state.closing.set()
        # Uvicorn waits for open requests, and those wait for their runs.
        await asyncio.to_thread(self._engine.service.interrupt)
        await super().shutdown(sockets)
