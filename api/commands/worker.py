"""`tapwise worker`."""

import signal
import socket
from ipaddress import ip_address
from typing import Annotated

from typer import BadParameter, Option

from api.commands import options
from api.commands.collecting import collect_as_usual
from api.commands.display import say
from emulator.errors import NoDeviceError


def worker(
    temporal: Annotated[str, Option(envvar="TAPWISE_TEMPORAL", metavar="HOST:PORT", help="The Temporal server.")],
    devices: options.Devices = None,
    labels: options.Labels = None,
    host: Annotated[str, Option(envvar="TAPWISE_HOST", help="Where it listens for the front service.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="By default, any that is free.")] = 0,
    advertise: Annotated[
        str | None, Option(metavar="URL", help="How the front service reaches it. By default, http://HOST:PORT.")
    ] = None,
    before_each: Annotated[
        str | None, Option(metavar="COMMAND", help="A reset, run before each procedure of a check.")
    ] = None,
    question_timeout: options.QuestionTimeout = 300,
    data: options.Data = None,
    models: options.Models = None,
    provider: options.Provider = "auto",
    policy: options.Policy = "skills",
) -> None:
    """Carry out a fleet's runs on the phones of this host."""
    import asyncio

    from api.fleet import cipher_for

    cipher = cipher_for(temporal)

    from agent.fleet.messages import MAX_LABELS
    from agent.fleet.temporal import Temporal
    from agent.fleet.worker import FleetWorker
    from agent.runs.service import NO_DEVICE, Service
    from api.link import LinkServer
    from api.listening import listen, url
    from api.startup import android_version, open_service
    from models.grounder.grounder import Grounder
    from models.policy.policy import load_policy
    from models.runtime.sessions import SHIPPED_WEIGHTS

    if len(marks := options.input_values(labels, "--label")) > MAX_LABELS:
        raise BadParameter(f"A worker may have at most {MAX_LABELS} labels.", param_hint="--label")
    listener = listen(host, port)
    everywhere = ip_address(listener.getsockname()[0]).is_unspecified
    address = advertise or url(socket.gethostname() if everywhere else host, listener)
    if not address.startswith(("http://", "https://")):
        raise BadParameter("Give a URL, such as http://lab-3:8100.", param_hint="--advertise")

    async def work(service: Service) -> None:
        loop, stopped = asyncio.get_running_loop(), asyncio.Event()
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: loop.call_soon_threadsafe(stopped.set))
        member = FleetWorker(await Temporal.connect(temporal, cipher), service, marks, android_version, before_each)
        link = LinkServer(member.outbox, cipher)
        serving = asyncio.create_task(link.serve([listener]))
        async with member.polling(address):
            say(f"tapwise works for {temporal} with {', '.join(service.queues())}, and listens at {address}")
            await stopped.wait()
        link.should_exit = True
        await serving

    weights = models or SHIPPED_WEIGHTS
    learned = load_policy(policy, weights, provider)
    with open_service(devices or [], data, Grounder(weights, provider), question_timeout, learned) as service:
        collect_as_usual()
        if not service.queues():
            raise NoDeviceError(NO_DEVICE)
        asyncio.run(work(service))
