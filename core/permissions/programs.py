"""What is known of programs: which run other programs, and which of their uses earn a warning.

Names and patterns are regular expressions that must match a whole word.
"""

from dataclasses import dataclass

from core.kinds.request import Hazard

SHELLS = r"(ba|da|z|k|a|c|tc|fi)?sh|source|\."
INTERPRETERS = r"python[\d.]*|pypy3?|node|nodejs|deno|bun|tsx|ts-node|ruby|perl|php|lua|Rscript|osascript|pwsh"
INLINE_CODE = r"-[A-Za-z]{0,3}[ceE]|-[ce]\W.*|-[pr]|--eval(=.*)?|--print|-Command|eval"
DOWNLOADERS = r"curl|wget|fetch|https?|xh|aria2c|nc|ncat"
DATABASE_CLIENTS = (
    r"psql|pgcli|mysql|mariadb|sqlite3?|duckdb|mongo(sh)?|(redis|valkey)-cli|clickhouse(-client)?|cqlsh|sqlcmd|bq"
)
DESTRUCTIVE_QUERY = (
    r"\b(drop\s+\w+|truncate\s+\w+|delete\s+from|update\s+\S+\s+set|flush(all|db))\b"
    r"|\.(drop\w*|delete(Many|One)|remove)\("
)
ONLY_MENTION = r"echo|printf|[ef]?grep|rg|ag|git|gh|man|which|type|whereis|ls|cat|cd|mkdir|touch|test|pytest|find"
"""A program's name among their words is only a word."""
RUN_FROM_ANYWHERE = rf"rm|sudo|git|(ba|z)?sh|{DATABASE_CLIENTS}"
"""Among the words of a program that is not known, one of these is taken to begin a command."""

WRAPPERS = {
    r"env|xargs|nohup|time|nice|ionice|stdbuf|setsid|command|builtin|exec|coproc|caffeinate|busybox|unbuffer": 0,
    r"sudo|doas|pkexec|npx|bunx|uvx|strace|xvfb-run|cross-env|dotenv|eval|watch|parallel|trap|script": 0,
    r"timeout|flock|chroot|ssh|su|taskset": 1,
    r"(uv|poetry|pipenv|pdm|pipx|conda|hatch|pixi) run|(bundle|npm|pnpm|yarn|mise) (exec|dlx)": 0,
    r"(docker|podman|kubectl|docker-compose) (exec|run)|(docker|podman) compose (exec|run)": 1,
}
"""They run the command that follows, after their options and this many words of their own."""
JOIN_THEIR_WORDS = r"eval|watch|parallel|ssh"
"""Wrappers that hand all that follows to a shell."""

SECRET_FILES = (
    r"(^|[/=@:])("
    r"\.env(rc|\*|\.(?!example|sample|template|dist)[\w.*-]+)?|[\w-]+(?<!process)\.env"
    r"|\.(ssh|gnupg|aws|kube)(/.*)?|id_(rsa|dsa|ecdsa|ed25519)|[\w.*-]+\.(pem|key|p12|pfx|keystore)"
    r"|\.(netrc|npmrc|pypirc|pgpass|git-credentials)|\.docker/config\.json|gh/hosts\.yml"
    r"|\.codex/auth\.json|(oauth_creds|gemini-credentials|mcp-oauth-tokens)\.json"
    r"|\.?(secrets?|credentials)\.(json|ya?ml|toml|txt)|\.secrets(/.*)?|etc/shadow|proc/.+/environ"
    r")$"
)
SECRET_VARIABLES = r"\$\{?\w*(TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|_KEY)(?![A-Z])"
# The files and flags that decide what an agent may do unasked. Any kind of agent can change another's.
AGENT_SETTINGS = (
    r"\.claude(\.json|/(settings[\w.]*\.json|hooks\b))|\.mcp\.json|--dangerously-skip-permissions|bypassPermissions"
    r"|(?<!\w)\.codex\b|CODEX_HOME|--dangerously-bypass|danger-full-access|--yolo"
    r"|\.gemini/(settings\.json|trustedFolders\.json|policies\b|hooks\b)|mode[= ]yolo"
)
RUN_LATER = r"(^|/)(\.git/(hooks/.*|config)|\.(bashrc|zshrc|profile|bash_profile|zprofile|gitconfig))$"
"""Files whose content is run by something else, with no request."""
SCRATCH_FOLDERS = ("/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/dev/stdout", "/dev/stderr", "/dev/null")
WRITE_TO_LAST_WORD = r"cp|mv|ln|install|rsync"
WRITE_TO_EVERY_WORD = r"tee|chmod|chown|chgrp"


@dataclass(frozen=True)
class Use:
    hazard: Hazard
    program: str
    verb: str = ""
    """For git, its subcommand. For the others, any of the first few words that are not options."""
    word: str = ""
    """Any of its words, usually an option."""
    unless: str = ""


def _short(letters: str) -> str:
    """Alone, or in a cluster of short options."""
    return rf"-[A-Za-z]*[{letters}][A-Za-z]*"


_CLOUDS = r"aws|gcloud|gsutil|az|doctl|heroku|fly(ctl)?|vercel|netlify|wrangler|firebase|supabase|rclone|gh|glab"
_CLUSTERS = r"kubectl|oc|helm|terraform|tofu|terragrunt|pulumi|cdk|serverless|sls"
_CONTAINERS = r"docker|podman|docker-compose"
_TASKS = r"npm|pnpm|yarn|bun|make|just|task|rake|rails|mix|gradlew?|mvn|cargo|poetry|uv|twine|gem|flit|hatch"
_MIGRATIONS = rf"{_TASKS}|prisma|alembic|manage\.py|django-admin|artisan|flyway|knex|sequelize|diesel|sqlx|supabase"

# Git takes any unambiguous start of a long option.
USES = (
    Use(Hazard.DELETES, r"rm|rmdir|unlink|shred|srm|truncate|rimraf|trash(-put)?"),
    Use(Hazard.DELETES, "find", word="-delete"),
    Use(Hazard.DELETES, "rsync|tar", word=r"--del.*|--remove-.*"),
    Use(Hazard.DELETES, "mv|cp", word="/dev/null"),
    Use(Hazard.DELETES, "git", "rm", unless="--cached"),
    Use(Hazard.DELETES, "git", "clean", unless=rf"{_short('n')}|--dry-run"),
    Use(Hazard.DELETES_REMOTELY, "git", "push", rf"{_short('d')}|--de.*|--pru.*|:.+"),
    Use(
        Hazard.DELETES_REMOTELY, f"{_CLOUDS}|{_CLUSTERS}", r"(.*:)?(delete|destroy|terminate|remove|purge)(-.*)?|r[mb]"
    ),
    Use(Hazard.DELETES_REMOTELY, _CLUSTERS, "uninstall|drain"),
    Use(Hazard.DELETES_REMOTELY, f"{DOWNLOADERS}|{_CLOUDS}", word=r"(-X|--request=|--method=)?DELETE|--delete"),
    Use(Hazard.FORCE_PUSHES, "git", "push", rf"{_short('f')}|--for.*|--mi.*|\+.+"),
    Use(Hazard.DISCARDS, "git", "reset", r"--ha.*|--me.*"),
    Use(
        Hazard.DISCARDS, "git", "checkout", rf"--|\.|\./.*|.*\.[A-Za-z]\w*|.*[/*]|{_short('fB')}|--(for|ours|theirs).*"
    ),
    Use(Hazard.DISCARDS, "git", "switch", rf"{_short('fC')}|--(for|di).*"),
    Use(Hazard.DISCARDS, "git", "restore", unless="--staged|-S"),
    Use(Hazard.DISCARDS, "git", "restore", rf"--w.*|{_short('W')}"),
    Use(Hazard.DISCARDS, "git", "stash|reflog|worktree", "drop|clear|expire|delete|remove"),
    Use(Hazard.DISCARDS, "git", "branch|tag|update-ref", rf"{_short('dDfM')}|--(de|forc).*"),
    Use(Hazard.DISCARDS, "git", "filter-branch|filter-repo|prune"),
    Use(Hazard.DISCARDS, "git", "gc", r"--prune.*"),
    Use(Hazard.AS_ADMINISTRATOR, r"sudo|sudoedit|doas|su|pkexec"),
    Use(Hazard.DROPS_DATA, r"dropdb|dropuser|mkfs(\..*)?|wipefs|fdisk|parted"),
    Use(Hazard.DROPS_DATA, "dd", word=r"of=(?!/dev/null).*"),
    Use(Hazard.DROPS_DATA, "mysqladmin|diskutil", r"drop|erase.*"),
    Use(Hazard.DROPS_DATA, "(redis|valkey)-cli", "(?i:del|unlink)"),
    Use(Hazard.DROPS_DATA, "pg_restore|mongorestore", word="-c|--clean|--drop"),
    Use(Hazard.DROPS_DATA, _CONTAINERS, "rmi?|prune"),
    Use(Hazard.DROPS_DATA, _CONTAINERS, "down", "-v|--volumes"),
    Use(Hazard.DROPS_DATA, _MIGRATIONS, r"(.*[:._-])?(drop|reset|flush|wipe|purge|nuke|fresh|downgrade)([:._-].*)?"),
    Use(Hazard.DROPS_DATA, "prisma", word="--force-reset|--accept-data-loss"),
    Use(Hazard.SECRETS, r"printenv|pass|op|vault|sops|secret-tool"),
    Use(Hazard.SECRETS, f"{_CLOUDS}|{_CLUSTERS}|security", r"secrets?(manager|/.*)?|(.*-)?(token|password)"),
    Use(Hazard.SECRETS, "gpg", word=r"--export-secret.*"),
    Use(Hazard.SECRETS, "git", "credential.*"),
    Use(Hazard.PUBLISHES, f"{_TASKS}|{_CLOUDS}", r"((un)?publish|deploy|upload)([:_-].*)?|.*:(publish|deploy)"),
    Use(Hazard.PUBLISHES, _CLUSTERS, "apply|deploy|up|upgrade|install|rollout|scale", unless="status|history"),
    Use(Hazard.PUBLISHES, f"{_CONTAINERS}|gem", "push"),
    Use(Hazard.PUBLISHES, "gh|glab", "merge|release", unless="list|view|download"),
    Use(Hazard.PUBLISHES, "vercel|netlify", word="--prod"),
    Use(Hazard.UPLOADS, "curl|wget", word=r"-T|--upload-file|--(post|body)-file.*|(-d|-F)?(\S*=)?@(?!-$).+"),
    Use(Hazard.UPLOADS, "scp|rsync|sftp", word=r"[\w.@-]+:.*"),
    Use(Hazard.ENDS_PROCESSES, r"kill|pkill|killall|shutdown|reboot|halt|poweroff", unless="-0|-l"),
    Use(Hazard.ENDS_PROCESSES, "systemctl|service|launchctl|tmux", r"stop|restart|disable|unload|reboot|kill.*"),
    Use(
        Hazard.CHANGES_ACCESS, "chmod|chown|chgrp", word=r"-[a-z]*R[a-z]*|--recursive|0?[0-7]{2}[67]|[ao]\+r?wx?|u?\+s"
    ),
    Use(Hazard.CHANGES_SETTINGS, "crontab", unless="-l"),
    Use(
        Hazard.CHANGES_SETTINGS,
        "git",
        "config",
        r"--global|--system|(?i:alias\..*|core\.hookspath)",
        "--get.*|--list|-l",
    ),
    # An agent could answer its own requests with either.
    Use(Hazard.CHANGES_SETTINGS, "crewcall", "say|pair|chat"),
    Use(Hazard.UNREADABLE, "tmux", r"send(-keys)?|new(-session|-window)?|run(-shell)?|paste-buffer"),
    Use(Hazard.UNREADABLE, "[gm]?awk", word=r"(?s).*(system\s*\(|\|\s*(getline|\")).*"),
    Use(Hazard.UNREADABLE, "git", "rebase|bisect|submodule", "-x|--exec.*|run|foreach"),
    Use(Hazard.UNREADABLE, "alias|at|batch"),
)
