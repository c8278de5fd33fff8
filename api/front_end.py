"""The WebSocket over which a front end is the device."""

import asyncio
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Path, WebSocket, WebSocketDisconnect, status
from fastapi.concurrency import run_in_threadpool
from pydantic import JsonValue, TypeAdapter, ValidationError

from agent.errors import DeviceNameError
from agent.runs.service import Service
from api.access.bodies import TOO_MANY_VALUES, JsonMeter
from emulator.remote import Message

router = APIRouter()
_REPLY = TypeAdapter(dict[str, JsonValue])


@router.websocket("/devices/{name}")
async def be_device(socket: WebSocket, name: Annotated[str, Path(pattern=r"^[A-Za-z0-9_.-]{1,64}$")]) -> None:
    service: Service = socket.app.state.engine.service
    loop, outbox = asyncio.get_running_loop(), asyncio.Queue[Message]()

    async def forward() -> None:
        with suppress(WebSocketDisconnect, RuntimeError):
            while True:
                await socket.send_json(await outbox.get())

    await socket.accept()
    # A run that waits for this name may call at once, and `ready` must come first.
    outbox.put_nowait({"ready": name})
    try:
        device = await run_in_threadpool(
            service.connect_front_end, name, lambda call: loop.call_soon_threadsafe(outbox.put_nowait, call)
        )
    except DeviceNameError as error:
        await socket.close(status.WS_1008_POLICY_VIOLATION, str(error))
        return
    sending = asyncio.create_task(forward())
    try:
        while (message := await socket.receive())["type"] == "websocket.receive":
            reply = message.get("bytes") or (message.get("text") or "").encode()
            if not JsonMeter().admits(reply):
                await socket.close(status.WS_1009_MESSAGE_TOO_BIG, TOO_MANY_VALUES)
                break
            device.receive(_REPLY.validate_json(reply))
    except ValidationError:
        await socket.close(status.WS_1007_INVALID_FRAME_PAYLOAD_DATA, 'Send JSON objects: {"id": ..., "result": ...}')
    finally:
        device.disconnect()
        sending.cancel()
