"""Stands between a worker and Temporal: it demands TLS with a client certificate, and it can be cut."""

import asyncio
import ssl
import subprocess
from contextlib import suppress


class Relay:
    def __init__(self, portal, folder, port):
        self.open = True
        self._port = port
        certificate, key = str(folder / "relay.pem"), str(folder / "relay.key")
        making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=lab"
        extensions = "-addext subjectAltName=DNS:lab -addext basicConstraints=critical,CA:FALSE"
        subprocess.run(
            [*making.split(), *extensions.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True
        )
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=certificate)
        tls.load_cert_chain(certificate, key)
        tls.verify_mode = ssl.CERT_REQUIRED
        tls.set_alpn_protocols(["h2"])
        self._server = portal.call(lambda: asyncio.start_server(self._serve, "127.0.0.1", 0, ssl=tls))
        self.address = f"127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        self.variables = {
            "TEMPORAL_TLS_SERVER_CA_CERT_PATH": certificate,
            "TEMPORAL_TLS_SERVER_NAME": "lab",
            "TEMPORAL_TLS_CLIENT_CERT_PATH": certificate,
            "TEMPORAL_TLS_CLIENT_KEY_PATH": key,
        }

    async def _serve(self, reader, writer):
        with suppress(OSError, asyncio.CancelledError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
            await asyncio.gather(self._pass_on(reader, far_writer), self._pass_on(far_reader, writer))
        writer.close()

    async def _pass_on(self, reader, writer):
        """While it is cut nothing arrives and nothing fails, as when a network drops packets."""
        try:
            while data := await reader.read(65536):
                while not self.open:
                    await asyncio.sleep(0.05)
                writer.write(data)
        finally:
            writer.close()
