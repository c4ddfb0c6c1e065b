"""A stand-in for GitHub's API, for the real `gh`, over a bare repository.

gh is told to send all of its HTTP to this server's Unix socket, so it can reach nothing else. Like GitHub, the server
refuses a wrong token, a field that it does not know, and a pull request that is empty, a second one, or not pushed.
"""

import json
import re
import shutil
import socketserver
import subprocess
import tempfile
import threading
from http.server import BaseHTTPRequestHandler
from pathlib import Path

HOST, REPOSITORY, TOKEN = "github.localhost", "acme/zephyr", "gho_standin"
SITE = f"http://{HOST}/{REPOSITORY}"
_OWNER = {"__typename": "User", "id": "U_1", "login": "acme", "name": "Acme"}


class Refusal(Exception):
    pass


class Forge:
    def __init__(self, bare, within="/tmp"):
        """Its socket is in a new folder `within` that one."""
        self.bare, self.pulls, self.refused, self.views = bare, [], [], 0
        self._checks, self._logs = {}, {}
        self._folder = Path(tempfile.mkdtemp(prefix="gh-", dir=within))
        self._server = socketserver.ThreadingUnixStreamServer(str(self._folder / "api.sock"), _Handler)
        self._server.forge, self._server.daemon_threads = self, True
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()
        shutil.rmtree(self._folder)

    def log_in(self, home):
        """Returns the variables that gh needs. The project's remote is to be SITE, with `bare` as its push URL."""
        (config := home / "gh").mkdir(parents=True, exist_ok=True)
        (config / "config.yml").write_text(f'version: "1"\nhttp_unix_socket: {self._server.server_address}\n')
        user = f"user: pat\n  oauth_token: {TOKEN}\n  users:\n    pat:\n      oauth_token: {TOKEN}"
        (config / "hosts.yml").write_text(f"{HOST}:\n  {user}\n")
        return {"GH_CONFIG_DIR": str(config)}

    def report(self, branch, name, conclusion=None, log=""):
        """A check of the branch's newest commit. Without a conclusion it is still running."""
        job = len(self._logs) + 1
        self._logs[job] = "".join(f"2026-01-01T10:00:00.0000000Z {line}\n" for line in log.splitlines())
        self._checks.setdefault(self.tip(branch), {})[name] = {
            "__typename": "CheckRun",
            "name": name,
            "conclusion": conclusion,
            "isRequired": False,
            "status": "COMPLETED" if conclusion else "IN_PROGRESS",
            "startedAt": "2026-01-01T10:00:00Z",
            "completedAt": None,
            "detailsUrl": f"{SITE}/actions/runs/7/job/{job}",
            "checkSuite": {"workflowRun": {"event": "pull_request", "workflow": {"name": "CI"}}},
        }

    def tip(self, branch):
        return self._git("rev-parse", "--verify", "--quiet", f"refs/heads/{branch}")

    def answer(self, method, path, body):
        if method == "POST" and path == "/graphql":
            try:
                root = {"repository": self._repository, "createPullRequest": self._create}
                return 200, json.dumps({"data": _execute(root, **json.loads(body))})
            except Refusal as refusal:
                self.refused.append(str(refusal))
                return 200, json.dumps({"errors": [{"message": str(refusal)}]})
        if job := re.fullmatch(f"/repos/{REPOSITORY}/actions/jobs/(\\d+)/logs", path):
            return 302, f"http://api.{HOST}/blobs/{job[1]}"
        if (blob := re.fullmatch(r"/blobs/(\d+)", path)) and int(blob[1]) in self._logs:
            return 200, self._logs[int(blob[1])]
        self.refused.append(f"{method} {path}")
        return 404, '{"message": "Not Found"}'

    def _repository(self, owner, name):
        if f"{owner}/{name}" != REPOSITORY:
            raise Refusal(f"Could not resolve to a Repository with the name '{owner}/{name}'.")
        return {
            "id": "R_1",
            "databaseId": 1,
            "name": name,
            "owner": _OWNER,
            "parent": None,
            "description": "",
            "viewerPermission": "WRITE",
            "defaultBranchRef": {"name": "main"},
            **dict.fromkeys(("hasIssuesEnabled", "hasWikiEnabled", "mergeCommitAllowed"), True),
            **dict.fromkeys(("rebaseMergeAllowed", "squashMergeAllowed"), True),
            "pullRequests": self._list,
            "pullRequest": self._view,
        }

    def _list(self, headRefName=None, states=None, **_paging):
        pulls = [self._pull(one) for one in reversed(self.pulls) if headRefName in (None, one["headRefName"])]
        return _page([pull for pull in pulls if not states or pull["state"] in states])

    def _view(self, number):
        self.views += 1
        return self._pull(self.pulls[number - 1])

    def _pull(self, pull):
        head = self.tip(pull["headRefName"])
        checks = list(self._checks.get(head, {}).values())
        is_merged = not self._git("rev-list", f"{pull['baseRefName']}..{head}")
        return {
            "state": "MERGED" if is_merged else "OPEN",
            "headRefOid": head,
            "mergeable": "MERGEABLE",
            "reviewDecision": None,
            "isCrossRepository": False,
            "headRepositoryOwner": _OWNER,
            "commits": _page([{"commit": {"statusCheckRollup": {"contexts": _page(checks)} if checks else None}}]),
            **pull,
        }

    def _create(self, input):
        head, base = input["headRefName"], input["baseRefName"]
        if not (input["title"].strip() and len(input["title"]) <= 256 and len(input["body"]) <= 65536):
            raise Refusal("Title or body is blank or too long")
        if not (self.tip(head) and self.tip(base) and self._git("rev-list", f"{base}..{head}")):
            raise Refusal(f"No commits between {base} and {head}")
        if self._list(head, ["OPEN"])["nodes"]:
            raise Refusal(f"A pull request already exists for acme:{head}.")
        number = len(self.pulls) + 1
        self.pulls.append({**input, "id": f"PR_{number}", "number": number, "url": f"{SITE}/pull/{number}"})
        return {"pullRequest": self.pulls[-1]}

    def _git(self, *arguments):
        environment = {"PATH": str(Path(shutil.which("git")).parent)}
        return subprocess.run(
            ["git", *arguments], cwd=self.bare, env=environment, capture_output=True, text=True
        ).stdout.strip()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers["Host"] == f"api.{HOST}" and self.headers["Authorization"] == f"token {TOKEN}":
            status, text = self.server.forge.answer(self.command, self.path, body)
        else:
            status, text = 401, '{"message": "Bad credentials"}'
        self.send_response(status)
        self.send_header("Content-Type", "application/json" if text.startswith("{") else "text/plain")
        self.send_header("Content-Length", str(len(text.encode())))
        if status == 302:
            self.send_header("Location", text)
        self.end_headers()
        self.wfile.write(text.encode())

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


def _page(nodes):
    return {"nodes": nodes, "totalCount": len(nodes), "pageInfo": {"hasNextPage": False, "endCursor": None}}


def _execute(root, query, variables=None):
    """As much of GraphQL as gh uses: fields, aliases, arguments that are variables, and fragments."""
    tokens = iter(re.findall(r"\.\.\.|\([^)]*\)|[{}]|\w+(?:\s*:\s*\w+)?", query))

    def block():
        items = []
        for token in tokens:
            if token == "}":
                break
            items.append(block() if token == "{" else token)
        return items

    document, fragments = block(), {}
    while "fragment" in document:
        at = document.index("fragment")
        fragments[document[at + 1]] = document[at + 4]
        del document[at : at + 5]

    def select(value, wanted):
        if isinstance(value, list):
            return [select(one, wanted) for one in value]
        if value is None or wanted is None:
            return value
        found, rest = {}, list(wanted)
        while rest:
            if (field := rest.pop(0)) == "...":
                if (name := rest.pop(0)) != "on":
                    rest = fragments[name] + rest
                    continue
                kind, inner = rest.pop(0), rest.pop(0)
                found |= select(value, inner) if value["__typename"] == kind else {}
                continue
            arguments = rest.pop(0) if rest and isinstance(rest[0], str) and rest[0][0] == "(" else ""
            inner = rest.pop(0) if rest and isinstance(rest[0], list) else None
            alias, name = field.split(":")[0].strip(), field.split(":")[-1].strip()
            if name not in value:
                raise Refusal(f"Field '{name}' doesn't exist")
            given = {
                key: (variables or {}).get(variable) for key, variable in re.findall(r"(\w+):\s*\$(\w+)", arguments)
            }
            found[alias] = select(value[name](**given) if callable(value[name]) else value[name], inner)
        return found

    return select(root, document[-1])
