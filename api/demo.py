"""What `make run` shows: a service on the demo phone, and one how-to sent to it over HTTP."""

import json
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

from agent.runs.record import Run
from api.commands.display import say
from api.commands.run import pair
from api.schemas import EXAMPLE


def main() -> int:
    command = [
        sys.executable,
        "-m",
        "api",
        "serve",
        "--device",
        "demo",
        "--host",
        "127.0.0.1",
        "--port",
        "0",
        "--token",
        "",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as service:
        try:
            assert service.stdout
            if not (greeting := service.stdout.readline()):
                return service.wait()
            address = urlsplit(greeting.split()[-1]).netloc
            say(f"POST http://{address}/execute: {EXAMPLE}")
            connection = HTTPConnection(address)
            connection.request(
                "POST", "/execute", json.dumps({"instruction": EXAMPLE}), {"Content-Type": "application/json"}
            )
            run = Run.model_validate_json(connection.getresponse().read())
        finally:
            service.terminate()
    for action in run.actions:
        say(pair(action))
    say(f"Run {run.id} {run.status}." + (f" {run.error.message}" if run.error else " It is in the journal."))
    return int(run.status != "succeeded")


if __name__ == "__main__":
    sys.exit(main())
