from contextlib import contextmanager
from threading import Thread

import httpx
import pytest

from wsi_assets.explorer.ports import listen
from wsi_assets.explorer.server import create_server
from wsi_assets.home import Home


@contextmanager
def _served(wsi):
    server = create_server(Home.at(wsi.home))
    with listen(0) as listener:
        address = "http://{}:{}".format(*listener.getsockname())
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def served():
    """Serves a home for as long as the block lasts, and gives a client of it."""
    return _served


@pytest.fixture(scope="session")
def client(two):
    with _served(two) as client:
        yield client
