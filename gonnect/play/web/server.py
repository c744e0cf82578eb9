"""Listening on a port, and serving the page there."""

import asyncio
import ipaddress
import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import uvicorn

from gonnect.errors import BadInput
from gonnect.play.web.api import Api
from gonnect.play.web.app import create_app

GRACE_SECONDS = 1


def listen(host: str, ports: Sequence[int]) -> socket.socket:
    """A socket on the first of `ports` that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        try:
            listener = socket.create_server((host, port), family=family)
        except (OSError, TypeError) as error:  # TypeError is for a name that cannot be encoded.
            cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        else:
            # asyncio leaves this out on a socket made for it, and each answer would wait 40 ms.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise BadInput(
        f"cannot listen on {host[:60]} port {port}: {cause}; try another --host or --port"
    )


class Server(uvicorn.Server):
    def __init__(self, api: Api, listener: socket.socket, host: str = "localhost") -> None:
        """`host` is the name under which the listener's address was asked for."""
        self._api, self._listener = api, listener
        address, self._port = listener.getsockname()[:2]
        self._address = ipaddress.ip_address(address)
        machine = socket.gethostname()
        names = [host] if self.is_private else [host, machine, f"{machine}.local"]
        super().__init__(
            uvicorn.Config(
                create_app(api, names),
                log_level="error",
                lifespan="off",
                ws="none",
                proxy_headers=False,
                timeout_graceful_shutdown=3,
            )
        )

    @property
    def is_private(self) -> bool:
        return self._address.is_loopback

    @property
    def url(self) -> str:
        """Where a browser on this machine finds the page."""
        if self._address.is_unspecified:
            return self._url("127.0.0.1" if self._address.version == 4 else "::1")
        return self._url(str(self._address))

    def network_urls(self) -> list[str]:
        """Where other devices find it."""
        import psutil

        if not self._address.is_unspecified:
            return [] if self.is_private else [self.url]
        found = (entry for card in psutil.net_if_addrs().values() for entry in card)
        ours = (ipaddress.ip_address(e.address) for e in found if e.family == self._listener.family)
        return [self._url(str(a)) for a in ours if not (a.is_loopback or a.is_link_local)]

    def serve_until_interrupted(self) -> None:
        with suppress(KeyboardInterrupt):
            self.run([self._listener])

    @contextmanager
    def in_background(self) -> Iterator[str]:
        """Serve on a thread, and yield the page's address."""
        thread = threading.Thread(target=self.serve_until_interrupted)
        thread.start()
        try:
            yield self.url
        finally:
            self.should_exit = True
            thread.join()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Searches answer with what they have. Whatever takes longer, as an upload may, is cut."""
        self._api.searches.stop_all()
        if requests := self.server_state.tasks:
            _, unfinished = await asyncio.wait(requests, timeout=GRACE_SECONDS)
            for request in unfinished:
                request.cancel()
            await asyncio.gather(*unfinished, return_exceptions=True)
        await super().shutdown(sockets)

    def _url(self, address: str) -> str:
        return f"http://{f'[{address}]' if ':' in address else address}:{self._port}/"
