"""The person's proxy and certificate variables, put in the one form that every HTTP library here reads alike."""

import contextlib
import hashlib
import ipaddress
import os
import re
import ssl
import urllib.request
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import urlsplit

import certifi
import httpx
from platformdirs import user_cache_path

from bridge.env_file import SettingsError, read_env_file
from bridge.home import expand_path
from bridge.settings import Settings
from core.files import write_atomically

# Other programs' names for the certificates of a proxy that opens TLS. Python reads none of them.
_EXTRA_CERTIFICATES = ("NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
_CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR", *_EXTRA_CERTIFICATES)
NETWORK_VARIABLE = re.compile("|".join(["(?i:(?:https?|all|no)_proxy)", *_CERTIFICATES]))
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# GNOME writes socks://, and means this.
_SCHEMES = {"http": "http", "https": "https", "socks": "socks5", "socks5": "socks5", "socks5h": "socks5h"}
_as_the_person_set_them: dict[str, str] | None = None


def settle_network(settings: Settings) -> None:
    """Rewrites this process's environment. Call it once, before the first request."""
    global _as_the_person_set_them
    file, in_environment = settings.home / ".env", {name.upper() for name, value in _ours(os.environ).items() if value}
    saved = {name: value for name, value in _ours(read_env_file(file)).items() if name not in in_environment}
    os.environ.update({name: str(expand_path(v)) if name in _CERTIFICATES else v for name, v in saved.items()})
    _as_the_person_set_them = _ours(os.environ)
    try:
        settled = _proxies(settings) | _certificates()
    except _Unusable as error:
        name, fault = error.args
        raise SettingsError(f"{name}: {fault}. Correct it in {file if name in saved else 'the environment'}.") from None
    for name in _as_the_person_set_them:
        del os.environ[name]
    os.environ.update(settled)


def unsettled_environment() -> dict[str, str]:
    """For agents and other programs, which have rules of their own. Only loopback is added to the exceptions."""
    environment = dict(os.environ)
    if _as_the_person_set_them is not None:
        environment = {n: v for n, v in environment.items() if not NETWORK_VARIABLE.fullmatch(n)}
        environment |= _as_the_person_set_them
    if any(value and re.fullmatch("(?i)(https?|all)_proxy", name) for name, value in environment.items()):
        either = environment.get("no_proxy") or environment.get("NO_PROXY") or ""
        for name in ("no_proxy", "NO_PROXY"):
            listed = _listed(environment.get(name) or either)
            environment[name] = "*" if "*" in listed else ",".join(dict.fromkeys([*listed, *_LOOPBACK]))
    return environment


class _Unusable(Exception):
    """A variable's name, and what is wrong. Never its value, which may hold a password."""


def _ours(variables: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if NETWORK_VARIABLE.fullmatch(name)}


def _listed(hosts: str) -> list[str]:
    return re.findall(r"[^,;\s]+", hosts)


def _proxies(settings: Settings) -> dict[str, str]:
    # On macOS this includes the system's settings.
    given = {scheme: value.strip() for scheme, value in urllib.request.getproxies().items() if value.strip()}
    exceptions = _listed(given.get("no", ""))
    sources = {scheme: scheme if scheme in given else "all" for scheme in ("http", "https")}
    proxies = {
        f"{scheme}_proxy": _proxy_address(source, given[source])
        for scheme, source in sources.items()
        if source in given and "*" not in exceptions
    }
    return proxies | {"no_proxy": ",".join(_reached_directly(exceptions, settings)) if proxies else "*"}


def _proxy_address(source: str, value: str) -> str:
    scheme, _, rest = value.partition("://") if "://" in value else ("http", "", value)
    with contextlib.suppress(KeyError, ValueError, httpx.InvalidURL):
        address = f"{_SCHEMES[scheme.lower()]}://{rest}"
        parts = urlsplit(address)
        if httpx.Proxy(address).url.host and parts.port != 0 and re.fullmatch(r"[\w.:%-]+", parts.hostname or ""):
            return address
    names = [name for name, held in os.environ.items() if name.lower() == f"{source}_proxy" and held.strip() == value]
    raise _Unusable(
        names[0] if names else f"{source.upper()}_PROXY",
        "should be an address such as http://proxy:3128 or socks5://proxy:1080, with any password percent-encoded",
    )


def _reached_directly(exceptions: list[str], settings: Settings) -> Iterator[str]:
    """httpx knows no ranges, and stops at an entry that it cannot read, as the hub's client does at Punycode."""
    ranges = []
    for entry in (*_LOOPBACK, ".localhost", "127.0.0.0/8", *exceptions):
        try:
            ranges.append(ipaddress.ip_network(entry.strip("[]"), strict=False))
            if "/" not in entry:
                yield entry.strip("[]")
        except ValueError:
            if name := re.fullmatch(r"(?!.*[Xx][Nn]--)\*?([\w.-]+(:\d{1,5})?)", entry, re.ASCII):
                yield name[1]
    heartbeat = settings.heartbeat_url.get_secret_value() if settings.heartbeat_url else None
    glm = (settings.glm5_api_endpoint, settings.glm5_anthropic_endpoint)
    for url in (settings.telegram_api_url, *glm, settings.release_url, heartbeat, os.environ.get("HF_ENDPOINT")):
        with contextlib.suppress(ValueError):
            address = ipaddress.ip_address(urlsplit(url or "").hostname or "")
            if any(address in network for network in ranges):
                yield str(address)


def _certificates() -> dict[str, str]:
    given = {name: path for name in _CERTIFICATES if (path := os.environ.get(name))}
    if (file := given.get("SSL_CERT_FILE")) and not _holds_certificates(file):
        raise _Unusable("SSL_CERT_FILE", "should name a readable file of PEM certificates")
    if not file and (folders := given.get("SSL_CERT_DIR")):
        if not any(map(os.path.isdir, folders.split(os.pathsep))):
            raise _Unusable("SSL_CERT_DIR", "should name a folder of certificates")
        return {"SSL_CERT_DIR": folders}
    # One that cannot be read is the other program's to complain of.
    extras = list(filter(_holds_certificates, {given[name] for name in _EXTRA_CERTIFICATES if name in given} - {file}))
    if extras:
        content = b"\n".join(Path(path).read_bytes() for path in (file or certifi.where(), *sorted(extras)))
        bundle = user_cache_path("crewcall") / f"certificates-{hashlib.sha256(content).hexdigest()[:16]}.pem"
        write_atomically(bundle, content)
        file = str(bundle)
    return {"SSL_CERT_FILE": file} if file else {}


def _holds_certificates(file: str) -> bool:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(file)
    except OSError:
        return False
    return True
