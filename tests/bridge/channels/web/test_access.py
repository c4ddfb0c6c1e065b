import os
import re
import socket
import stat
import time

import httpx
import psutil

from bridge.channels.web.guard import LARGEST_BODY
from bridge.channels.web.sign_in import CODE_MINUTES, SESSION_SECONDS, Credentials, new_link, redeem
from core.store import Store
from tests.rig.web import HTTP_ON, LINK, Api, refusal

TAILSCALE_NAME = "desk.example.ts.net"


def test_who_gets_in_and_that_an_open_stream_does_not_hold_up_the_end(rig):
    rig.start(**HTTP_ON, CREWCALL_ALLOWED_HOSTS=TAILSCALE_NAME)
    api = Api(rig)
    browser = httpx.Client(base_url=api.address, trust_env=False, timeout=60)
    listening = [one.laddr.ip for one in psutil.Process(rig.service.pid).net_connections() if one.status == "LISTEN"]
    assert listening == ["127.0.0.1"]
    assert stat.S_IMODE((rig.home / "api-token").stat().st_mode) == 0o600

    described = api.get("/openapi.json").json()["paths"]
    routes = [(method, re.sub(r"{\w+}", "1", path)) for path, methods in described.items() for method in methods]
    assert ("delete", "/api/agents/1") in routes
    for method, path in [*routes, ("get", "/openapi.json"), ("get", "/static/js/main.js"), ("get", "/nothing")]:
        assert refusal(browser.request(method, path, headers={"authorization": "Bearer no"})) == (401, "unauthorized")
    assert (browser.get("/").status_code, browser.get("/healthz").text) == (401, "ok")

    assert refusal(api.get("/api/agents", headers={"host": "example.com"})) == (403, "wrong_host")
    assert api.get("/api/agents", headers={"host": TAILSCALE_NAME, "origin": f"https://{TAILSCALE_NAME}"}).is_success
    for origin in ("https://example.com", "http://127.0.0.1:1", "null"):
        assert refusal(api.get("/api/agents", headers={"origin": origin})) == (403, "wrong_origin")
    for body in (bytes(LARGEST_BODY + 1), iter([bytes(LARGEST_BODY), b"!"])):
        assert refusal(api.post("/api/agents", content=body)) == (413, "too_large")
    assert refusal(api.post("/api/say", content="{")) == (422, "invalid_request")

    own, code = {"origin": api.address}, LINK.search(rig.log)[1].partition("#")[2]
    signed_in = browser.post("/sign-in", json={"code": code}, headers=own)
    assert re.search("HttpOnly.*SameSite=strict", signed_in.headers["set-cookie"])
    assert refusal(browser.post("/sign-in", json={"code": code}, headers=own)) == (401, "link_spent")
    assert "default-src 'none'" in browser.get("/").raise_for_status().headers["content-security-policy"]
    assert browser.post("/api/say", json={"text": "status"}, headers=own).json()["answered"]
    assert refusal(browser.post("/api/say", json={"text": "status"})) == (403, "wrong_origin")
    assert refusal(browser.get("/api/agents", headers={"sec-fetch-site": "same-site"})) == (403, "wrong_origin")
    own_log = (rig.home / "crewcall.log").read_text()
    assert code not in own_log and api.token not in own_log + rig.log + signed_in.headers["set-cookie"]
    fresh = rig.cli("dashboard", "--address", f"https://{TAILSCALE_NAME}/").stdout.strip()
    assert fresh.startswith(f"https://{TAILSCALE_NAME}/sign-in#") and redeem(rig.home, fresh.partition("#")[2])

    with api.stream("GET", "/api/events") as stream:
        lines = stream.iter_lines()
        next(lines)
        assert rig.stop() == 0
    assert not re.search("ERROR|Traceback", rig.log)

    with socket.create_server(("127.0.0.1", 0)) as taken:
        rig.restart(CREWCALL_PORT=taken.getsockname()[1])
    assert "address already in use. Set CREWCALL_PORT" in rig.log
    assert "The dashboard is off" in rig.cli("dashboard").stderr
    assert "[secret]" in rig.cli("say", f"/addproject /{api.token}").stdout


def test_a_link_and_a_session_run_out(tmp_path, monkeypatch):
    code = new_link(tmp_path, "").partition("#")[2]
    long_ago = time.time() - CODE_MINUTES * 60 - 1
    os.utime(next((tmp_path / "sign-in").iterdir()), (long_ago, long_ago))
    assert not redeem(tmp_path, code)

    store = Store(tmp_path / "crewcall.db")
    credentials, another = Credentials("one token", store), Credentials("another", store)
    credentials.end_session(ended := credentials.new_session())
    assert not credentials.is_session(ended) and not Credentials("one token", store).is_session(ended)
    store.close()
    session = credentials.new_session()
    assert credentials.is_session(session) and not credentials.is_bearer(f"Bearer {session}")
    assert not any([another.is_session(session), *map(credentials.is_session, (f"9{session}", "", "é"))])
    monkeypatch.setattr(time, "time", lambda: long_ago + 2 * SESSION_SECONDS)
    assert not credentials.is_session(session)
