"""Taking a port on this machine alone."""

import os
import socket

from wsi_assets.errors import SettingsError

HOST = "127.0.0.1"


def listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise SettingsError(
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. Pass another --port."
        ) from None
    # asyncio sets this only on sockets that it made. Without it, each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener
