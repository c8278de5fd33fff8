"""A real `tapwise serve` process, on virtual phones that live in this one."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from emulator.virtual import AdbServer


def environment_for(phones: AdbServer) -> dict[str, str]:
    host, port = phones.address
    return os.environ | {"ANDROID_ADB_SERVER_HOST": host, "ANDROID_ADB_SERVER_PORT": str(port)}


@contextmanager
def serving(phones: AdbServer, data: Path, *options: str) -> Iterator[tuple[subprocess.Popen[str], httpx.Client]]:
    command = [sys.executable, "-m", "api", "serve", "--port", "0", "--data", str(data), *options]
    with subprocess.Popen(command, env=environment_for(phones), stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            address = process.stdout.readline().split()[-1].removesuffix("/docs")
            with httpx.Client(base_url=address, timeout=300, trust_env=False, limits=httpx.Limits()) as http:
                yield process, http
        finally:
            process.terminate()
