"""Carrying the errors that users see through a Dagster run."""

from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from wsi_assets.errors import WsiError


@contextmanager
def as_failure() -> Iterator[None]:
    """Inside an asset. Trying again cannot mend a user's mistake."""
    try:
        yield
    except WsiError as error:
        raise dg.Failure(str(error), allow_retries=False) from error


@contextmanager
def as_error() -> Iterator[None]:
    """Around a run in this process."""
    try:
        yield
    except dg.Failure as failure:
        raise WsiError(failure.description) from None
    except dg.DagsterExecutionInterruptedError:
        raise KeyboardInterrupt from None
