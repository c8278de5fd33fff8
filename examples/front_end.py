"""A front end that is its own device: it offers its screen to tapwise, starts a how-to, and speaks each event.

A real one is an Android accessibility service. Here the virtual phone stands in for it, and `print` for speech.

    python examples/front_end.py http://127.0.0.1:8000 "Open Settings. Tap Battery."
"""

import base64
import json
import os
import sys
import threading
from getpass import getpass
from typing import Any
from urllib.error import HTTPError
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


def call(url: str, method: str | None = None, **body: object) -> Any:
    data, headers = json.dumps(body).encode() if body else None, {"Content-Type": "application/json"} | TOKEN
    return build_opener(ProxyHandler({})).open(Request(url, data, headers, method=method))


def put(run: str, question: dict[str, Any]) -> None:
    """Listen until an answer is taken, or the question is gone."""
    while True:
        try:
            answer = getpass("> ") if question["secret"] and sys.stdin.isatty() else input("> ")
            call(f"{run}/answer", question=question["id"], answer=answer, wait=False)
        except EOFError:
            call(f"{run}/cancel", "POST")
        except HTTPError as error:
            print(json.load(error)["detail"])
            if error.code == 422:
                continue
        return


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
                    put(f"{service}/runs/{run['id']}", question)
    return int(event["status"] != "succeeded")


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except HTTPError as refusal:
        sys.exit(json.load(refusal)["detail"])
