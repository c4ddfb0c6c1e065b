"""What an HTTP request can fail with."""

import httpx
from socksio import SOCKSError

# httpx passes on a SOCKS proxy's faults as they are, and does not time its greeting: callers set a deadline.
NETWORK_ERRORS = (httpx.HTTPError, httpx.InvalidURL, SOCKSError, TimeoutError)
