"""Telling a `network` case that fails from one that couldn't reach its hub."""

import os
import urllib.error
import urllib.request

from errdiff.libraries import LIBRARIES
from errdiff.support.errors import UnavailableError


def require_reachable() -> None:
    hubs = [library.hub for library in LIBRARIES if library.hub]
    if not all(_answers(os.environ.get(hub.address_variable) or hub.address) for hub in hubs):
        raise UnavailableError(
            "The case needs the network, and the model hub doesn't answer",
            "connect, or leave the case out",
        )


def _answers(address: str) -> bool:
    try:
        urllib.request.urlopen(urllib.request.Request(address, method="HEAD"), timeout=20).close()
    except urllib.error.HTTPError as error:
        return error.code < 500 and error.code != 429
    except (OSError, ValueError):
        return False
    return True
