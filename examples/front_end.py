"""A front end that is its own device: it offers its screen to tapwise, starts a how-to, and speaks each event.

A real one is an Android accessibility service. Here the virtual phone stands in for it, and `print` for speech.

    python examples/front_end.py http://127.0.0.1:8000 "Open Settings. Tap Battery."
"""

import base64
import json
import os
import sys
import threading
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from websockets.sync.client import ClientConnection, connect

from emulator.action import Action
from emulator.android import AndroidDevice
from emulator.device import Device
from emulator.errors import ActionRefusedError
from emulator.geometry import Point
from emulator.virtual import AdbServer, VirtualPhone

NAME = "my-phone"
TOKEN = {"Authorization": f"Bearer {os.environ['TAPWISE_TOKEN']}"} if os.environ.get("TAPWISE_TOKEN") else {}


def reply_to(request: dict[str, Any], phone: Device) -> object:
    match request["call"]:
        case "observe":
            return phone.observe().xml
        case "perform":
            fields = request["action"]
            points = {name: fields[name] and Point(*fields[name]) for name in ("point", "end")}
            try:
                return phone.perform(Action(**fields | points))
            except ActionRefusedError:
                return "refused"
        case "screenshot":
            picture = phone.screenshot()
            return picture and base64.b64encode(picture).decode()
        case "apps":
            return list(phone.apps())
        case "focused_text":
            return phone.focused_text()
        case "is_awake":
            return phone.is_awake()
        case "is_locked":
            return phone.is_locked()
    return None


def be_device(socket: ClientConnection, phone: Device) -> None:
    for request in map(json.loads, socket):
        socket.send(json.dumps({"id": request["id"], "result": reply_to(request, phone)}))


def call(url: str, **body: object) -> Any:
    request = Request(url, json.dumps(body).encode() if body else None, {"Content-Type": "application/json"} | TOKEN)
    return build_opener(ProxyHandler({})).open(request)


def main(service: str, how_to: str) -> int:
    address = f"{service.replace('http', 'ws', 1)}/devices/{NAME}"
    with AdbServer({NAME: VirtualPhone()}) as adb, connect(address, additional_headers=TOKEN, proxy=None) as socket:
        socket.recv()
        threading.Thread(target=be_device, args=(socket, AndroidDevice(NAME, adb=adb.address)), daemon=True).start()
        run = json.load(call(f"{service}/execute", instruction=how_to, device=NAME, wait=False))
        for line in call(f"{service}/runs/{run['id']}/events"):
            if line.startswith(b"data: "):
                event = json.loads(line[6:])
                print(event["message"])
                if question := event["question"]:
                    call(f"{service}/runs/{run['id']}/answer", question=question["id"], answer=input("> "), wait=False)
    return int(event["status"] != "succeeded")


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
