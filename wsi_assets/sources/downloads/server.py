"""Asking a server politely: with our name, on two connections at most, and waiting when told."""

import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from email.utils import mktime_tz, parsedate_tz
from importlib.metadata import version

import httpx

from wsi_assets.errors import SourceError

Tell = Callable[[str], object]

CONNECTIONS = 2
STALL_SECONDS = 60.0
TRIES = 6
_LONGEST_WAIT_SECONDS = 3600
_LARGEST_PAGE_BYTES = 50_000_000
_PASSING_STATUSES = (408, 425, 429, 500, 502, 503, 504)


class PassingError(Exception):
    """A fault that another try may not meet."""


class Server:
    def __init__(self, contact: str | None, tell: Tell) -> None:
        agent = f"wsi-assets/{version('wsi-assets')}" + (f" ({contact})" if contact else "")
        self._client = httpx.Client(
            headers={"User-Agent": f"{agent} httpx/{httpx.__version__}"},
            limits=httpx.Limits(max_connections=CONNECTIONS),
            timeout=STALL_SECONDS,
            follow_redirects=True,
        )
        self._tell = tell
        self._quiet_until = 0.0
        self._closed = threading.Event()

    def close(self) -> None:
        self._closed.set()
        self._client.close()

    def stop_if_closed(self) -> None:
        """Ends the work of one thread once another has failed or been interrupted."""
        if self._closed.is_set():
            raise SourceError("The download was stopped.")

    def page(self, url: str) -> str | None:
        """The text at `url`, or `None` if the server has no such page."""

        def read() -> str | None:
            with self.request("GET", url, also=404) as response:
                body = bytearray()
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > _LARGEST_PAGE_BYTES:
                        raise SourceError(f"{url} is too long for a list of files. Check base_url.")
                return body.decode(errors="replace") if response.is_success else None

        return self.retrying(url, read)

    def header(self, url: str, name: str) -> str:
        """A header of the file at `url`, or nothing."""

        def read() -> str:
            with self.request("HEAD", url, {"Accept-Encoding": "identity"}, also=405) as response:
                response.read()  # An unread reply would cost the connection.
                return response.headers.get(name, "") if response.is_success else ""

        return self.retrying(url, read)

    @contextmanager
    def request(
        self, method: str, url: str, headers: dict[str, str] | None = None, also: int = 200
    ) -> Iterator[httpx.Response]:
        """One try. The response is a success, or has the status `also`."""
        self.pause(self._quiet_until - time.monotonic())
        try:
            with self._client.stream(method, url, headers=headers) as response:
                if not response.is_success and response.status_code != also:
                    raise self._refusal(url, response)
                yield response
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.TooManyRedirects) as error:
            raise SourceError(f"{url} cannot be fetched ({error}). Check base_url.") from error
        except httpx.TimeoutException as error:
            raise PassingError(f"no answer for {STALL_SECONDS:g} s") from error
        except httpx.RequestError as error:
            raise PassingError(str(error) or type(error).__name__) from error

    def retrying[T](self, url: str, attempt: Callable[[], T], done: Callable[[], int] = int) -> T:
        """Give up after `TRIES` tries in a row that took `done` no further."""
        failures, furthest = 0, done()
        while True:
            try:
                return attempt()
            except PassingError as error:
                self.stop_if_closed()
                failures = 1 if done() > furthest else failures + 1
                furthest = max(furthest, done())
                if failures == TRIES:
                    raise SourceError(
                        f"{url} could not be fetched in {TRIES} tries ({error}). Check the network"
                        " and base_url, and run again: what has arrived is kept."
                    ) from error
                backoff = 2 ** (failures - 1) * random.uniform(1, 1.5)
                wait = max(backoff, self._quiet_until - time.monotonic())
                self._tell(f"{url}: {error}. Trying again in {wait:.0f} s.")
                self.pause(backoff)

    def pause(self, seconds: float) -> None:
        if seconds > 0:
            self._closed.wait(seconds)
        self.stop_if_closed()

    def _refusal(self, url: str, response: httpx.Response) -> Exception:
        status = (
            f"HTTP {response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}"
        )
        if response.status_code == 403:
            return SourceError(
                f"{url} was refused ({status}). Wikimedia asks for a way to reach you: set"
                " WSI_CONTACT to your e-mail address or URL. Or set base_url to a mirror."
            )
        if response.status_code not in _PASSING_STATUSES:
            return SourceError(f"{url} gave {status}. Check base_url, or try again later.")
        wait = _retry_after(response.headers)
        if wait > _LONGEST_WAIT_SECONDS:
            return SourceError(
                f"{url} gave {status}, and asks for a wait of {wait / 3600:,.1f} hours."
                " Run again after that, or set base_url to a mirror."
            )
        # The limit is on this address, so the other connection has to wait too.
        self._quiet_until = max(self._quiet_until, time.monotonic() + wait)
        return PassingError(status)


def http_time(text: str) -> float | None:
    with suppress(ValueError, OverflowError):
        if parts := parsedate_tz(text):
            return mktime_tz(parts)
    return None


def _retry_after(headers: httpx.Headers) -> float:
    value = headers.get("Retry-After", "").strip()
    if value.isdecimal():
        return float(value)
    # A date is by the server's clock, which may not agree with ours.
    now = http_time(headers.get("Date", "")) or time.time()
    return (http_time(value) or now) - now
