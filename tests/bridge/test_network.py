"""Names that end in .invalid resolve nowhere, so a request to one arrives only through the proxy."""

import os
import ssl
import subprocess
import threading
from dataclasses import replace
from http.server import HTTPServer, SimpleHTTPRequestHandler
from unittest import mock

import httpx
import psutil
import pytest
from telegram.error import NetworkError, TimedOut

from bridge import network
from bridge.channels.telegram import bot
from bridge.env_file import SettingsError
from bridge.settings import load_settings
from core.glm import client
from core.lifecycle.updates import UpdateCheckFailed, Updates
from tests.rig.proxy import Proxy
from tests.rig.waiting import wait_for

FAR_AWAY = "http://telegram.invalid"


@pytest.fixture
def settle(tmp_path, monkeypatch):
    monkeypatch.setattr(network, "_as_the_person_set_them", None)

    def settle_with(**variables):
        os.environ.clear()
        os.environ.update(HOME=str(tmp_path), CREWCALL_HOME=str(tmp_path), **variables)
        network.settle_network(load_settings())

    with mock.patch.dict(os.environ):
        yield settle_with


@pytest.fixture
def proxy(fake_telegram):
    with Proxy(fake_telegram.url) as proxy:
        yield proxy


def test_every_way_to_write_a_proxy_is_used_and_loopback_goes_round_it(settle, proxy, fake_telegram, tmp_path):
    forms = ("socks5://{}", "socks://{}/", "SOCKS5H://{}", "http://{}", "{}", " http://pat:p%40ss@{} ")
    cases = [{name: form.format(proxy.address)} for form in forms for name in ("ALL_PROXY", "http_proxy")]
    both = {"HTTP_PROXY": proxy.address, "HTTPS_PROXY": proxy.address}
    cases += [
        both | {"all_proxy": "socks4://never-used:1"},
        both | {"NO_PROXY": "[::1], fd00::/8 10.0.0.0/8;*.corp,<local>,a:b,é.example"},
        {},
    ]
    (tmp_path / ".env").write_text(f"http_proxy={proxy.address}\n")
    certificates = httpx.create_ssl_context()
    for variables in cases:
        settle(**variables)
        proxy.asked.clear()
        for origin in (FAR_AWAY, fake_telegram.url, fake_telegram.url.replace("127.0.0.1", "localhost")):
            assert httpx.post(f"{origin}/bot{fake_telegram.token}/getMe", verify=certificates).json()["ok"], variables
        assert proxy.asked == ["telegram.invalid"], variables


def test_an_address_in_a_range_is_reached_directly_and_agents_get_what_the_person_wrote(settle):
    written = {"ALL_PROXY": "socks://127.0.0.1:1/", "NO_PROXY": "10.0.0.0/8"}
    settle(**written, TELEGRAM_API_URL="http://10.1.2.3:8081", GLM5_API_ENDPOINT="http://127.0.0.2/chat")
    assert {"10.1.2.3", "127.0.0.2"} <= set(os.environ["no_proxy"].split(","))
    exceptions = dict.fromkeys(("NO_PROXY", "no_proxy"), "10.0.0.0/8,localhost,127.0.0.1,::1")
    passed_on = {name: value for name, value in network.unsettled_environment().items() if "proxy" in name.lower()}
    assert passed_on == written | exceptions


def test_a_value_that_cannot_work_is_named_and_not_shown(settle, tmp_path):
    (tmp_path / "hush.pem").write_text("not a certificate")
    proxies = ("socks4://hush:1", "ftp://hush", "http://", "http://hush:port", "http://hush:99999", "hush hush", "[::")
    cases = [
        *((name, value) for value in (*proxies, "http://pat:hush/@proxy:1") for name in ("https_proxy", "ALL_PROXY")),
        *(("SSL_CERT_FILE", str(tmp_path / name)) for name in ("hush.pem", "hush", "")),
        ("SSL_CERT_DIR", str(tmp_path / "hush")),
    ]
    for name, value in cases:
        with pytest.raises(SettingsError, match=rf"^{name}: should .* in the environment\.$") as refusal:
            settle(**{name: value})
        assert "hush" not in str(refusal.value)


def test_a_certificate_is_trusted_under_any_programs_name_for_it(settle, tmp_path):
    pem, key = str(tmp_path / "own.pem"), str(tmp_path / "key.pem")
    subject = ("-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost")
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", pem, *subject]
    subprocess.run(request, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem, key)
    with HTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"https://localhost:{server.server_port}/nothing"
        settle(NODE_EXTRA_CA_CERTS=key)
        with pytest.raises(httpx.ConnectError, match="CERTIFICATE_VERIFY_FAILED"):
            httpx.get(url)
        for name in ("SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
            settle(**{name: pem})
            assert httpx.get(url).status_code == 404
        assert httpx.create_ssl_context().cert_store_stats()["x509_ca"] > 50, "The public ones are still trusted"
        server.shutdown()


@pytest.mark.anyio
async def test_a_proxy_that_fails_is_an_outage_to_every_client(settle, proxy, bench, monkeypatch):
    settle(ALL_PROXY=f"socks5://{proxy.address}")
    bench.access = replace(bench.access, chat_url=FAR_AWAY)
    telegram = bot.make_bot("1:a", FAR_AWAY)
    proxy.fault = "hang up"
    with pytest.raises(NetworkError, match="The proxy failed") as failure:
        await telegram.get_me()
    assert isinstance(failure.value.__cause__, httpx.ConnectError)
    assert await client.probe_glm(FAR_AWAY, "key", "glm") == "unreachable"
    async with bench:
        assert "cannot be reached" in (await bench.run("reviewer", "Go")).cause
        with pytest.raises(UpdateCheckFailed, match="couldn't reach"):
            await Updates(bench.store, bench.events, FAR_AWAY).check(asked=True)

    proxy.fault = "say nothing"
    monkeypatch.setattr(bot, "CALL_SECONDS", 0.1)
    monkeypatch.setattr(client, "PROBE_SECONDS", 0.1)
    with pytest.raises(TimedOut):
        await telegram.get_me()
    assert await client.probe_glm(FAR_AWAY, "key", "glm") == "unreachable"


def test_the_service_works_behind_a_socks_proxy_and_each_command_names_a_wrong_one(rig):
    for command in (["run"], ["doctor"], ["pair"], ["models"], ["memory", "model"], ["service", "install", "--print"]):
        refused = rig.cli(*command, ALL_PROXY="socks4://127.0.0.1:1")
        assert refused.returncode == 2 and refused.stderr.splitlines()[-1].startswith("Error: ALL_PROXY: "), command
    assert rig.cli("project", "list", ALL_PROXY="socks4://127.0.0.1:1").returncode == 0

    with Proxy(rig.telegram.url) as proxy:
        socks = f"socks://{proxy.address}/"
        rig.add_project("billing-api")
        rig.start(ALL_PROXY=socks, HTTPS_PROXY=f"http://{proxy.address}", TELEGRAM_API_URL=FAR_AWAY)
        rig.phone.ask(f"tell {rig.agent()} hello", "Scripted reply: hello")
        assert psutil.Process(rig.claude_pid("Alex")).environ()["ALL_PROXY"] == socks
        assert "@crew_test_bot" in rig.cli("doctor").stdout
        assert "127.0.0.1" not in proxy.asked

        hub = {"HF_ENDPOINT": "http://hub.invalid", "HF_HUB_OFFLINE": None, "HF_HOME": rig.cwd}
        assert "Traceback" not in rig.cli("models", XDG_CACHE_HOME=rig.cwd, **hub).stderr
        wait_for(lambda: "hub.invalid" in proxy.asked, "the hub's client to use the proxy")
