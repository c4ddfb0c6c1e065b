"""Every setting, checked. `.env.example` explains them."""

import json
import os
import re
import shlex
import time
from pathlib import Path
from typing import Annotated, Any, Literal, get_args
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, available_timezones

import tzlocal
from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict

from bridge.env_file import SettingsError, read_env_file
from bridge.home import expand_path, find_home
from core.kinds.names import KindName

BOT_TOKEN = r"[0-9]+:[A-Za-z0-9_-]+"


def _listed(separators: str) -> BeforeValidator:
    def split(value: object) -> object:
        if not isinstance(value, str):
            return value
        try:
            if isinstance(parsed := json.loads(value), list):
                return parsed
        except ValueError:
            pass
        items = (item.strip(" \"'") for item in re.split(separators, value.strip().strip("[]")))
        return [item for item in items if item]

    return BeforeValidator(split)


def _web_address(value: str) -> str:
    try:
        parts = urlsplit(value.strip())
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:  # Its message would quote the value.
        is_address = False
    if not is_address or re.search(r"\s", value.strip()):
        raise ValueError("should be an address that starts with https:// or http://")
    return value.strip().rstrip("/")


def _host_name(value: str) -> str:
    if not re.fullmatch(r"[a-z0-9._-]+", value.lower()):
        raise ValueError("should be host names such as desk.example.ts.net, with no https://, port or wildcard")
    return value.lower()


def _bot_token(value: SecretStr) -> SecretStr:
    token = value.get_secret_value().strip()
    if not re.fullmatch(BOT_TOKEN, token):
        raise ValueError("should be the token from @BotFather: digits, a colon, then letters and digits")
    return SecretStr(token)


def _command_words(value: object) -> object:
    if not isinstance(value, str):
        return value
    words = [value] if os.path.isfile(value) else shlex.split(value)  # noqa: PTH113 - Path raises on a long name
    if not words:
        raise ValueError("should name a program")
    return [str(expand_path(words[0])) if "/" in words[0] else words[0], *words[1:]]


def _with_paths_expanded(words: tuple[str, ...]) -> tuple[str, ...]:
    """ssh leaves the `~` of `-F ~/config` to the shell."""
    return tuple(str(expand_path(word)) if word.startswith(("~/", "$HOME/")) else word for word in words)


def _secret_address(value: SecretStr) -> SecretStr:
    return SecretStr(_web_address(value.get_secret_value()))


def _zone_name(value: str) -> str:
    for name in available_timezones():
        if name.casefold() == value.strip().replace(" ", "_").casefold():
            return name
    raise ValueError("should be a time zone's name, such as Europe/Berlin")


def _schedule(value: str) -> str:
    from bridge.times import read_schedule
    from intents.times import UnreadableTime

    try:
        read_schedule(value, time.time(), ZoneInfo("UTC"))
    except UnreadableTime:
        raise ValueError("should be a schedule, such as “every day at noon” or a cron line") from None
    return value


def _quiet_hours(value: str) -> str:
    from bridge.times import read_quiet_hours
    from intents.times import UnreadableTime

    try:
        read_quiet_hours(value)
    except UnreadableTime:
        raise ValueError("should be two times of day, such as 22:00-07:00") from None
    return value


Folder = Annotated[Path, AfterValidator(expand_path)]
WebAddress = Annotated[str, AfterValidator(_web_address)]
Seconds = Annotated[float, Field(ge=0, le=31_536_000)]
Lowered = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
HostName = Annotated[str, AfterValidator(_host_name)]
CommandLine = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_command_words)]
PermissionMode = Literal["default", "manual", "acceptEdits", "auto", "bypassPermissions", "dontAsk", "plan"]


def _permission_mode(value: object) -> object:
    return next((mode for mode in get_args(PermissionMode) if mode.lower() == str(value).strip().lower()), value)


def _variable(field: str) -> str:
    return field.upper() if field.startswith(("telegram_", "z_ai_", "glm5_")) else f"CREWCALL_{field.upper()}"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        alias_generator=_variable, env_ignore_empty=True, extra="ignore", frozen=True, hide_input_in_errors=True
    )

    telegram_bot_token: Annotated[SecretStr, AfterValidator(_bot_token)] | None = None
    telegram_allowed_users: Annotated[tuple[PositiveInt, ...], NoDecode, _listed(r"[,;\s]+")] = ()
    telegram_api_url: WebAddress = "https://api.telegram.org"
    messages_per_second: Annotated[float, Field(gt=0, le=1000)] = 1

    home: Folder = Field(default_factory=find_home)
    project_roots: Annotated[tuple[Folder, ...], NoDecode, _listed(r"[,:;]")] = ()
    keep_days: Annotated[int, Field(ge=2, le=36_500)] = 30
    tmux_socket: Folder | None = None
    default_kind: Annotated[KindName, Lowered] | None = None
    claude_command: CommandLine = ("claude",)
    codex_command: CommandLine = ("codex",)
    gemini_command: CommandLine = ("gemini",)
    ssh_command: Annotated[CommandLine, AfterValidator(_with_paths_expanded)] = ("ssh",)
    permission_mode: Annotated[PermissionMode, BeforeValidator(_permission_mode)] | None = None
    max_agents: Annotated[int, Field(ge=1, le=32)] = 20
    agent_teams: bool = False
    keep_awake: bool = True
    confirm_seconds: Annotated[Seconds, Field(gt=0)] = 120
    follow_up_seconds: Seconds = 900
    request_delay: Seconds = 0
    desk_wait: Seconds = 120
    desk_idle: Seconds = 300
    progress_after: Seconds = 20
    stop_wait: Seconds = 30
    release_url: WebAddress | None = None

    timezone: Annotated[str, AfterValidator(_zone_name)] | None = None
    health_interval: Annotated[Seconds, Field(ge=0.1)] = 30
    wait_after: Seconds = 600
    stall_after: Annotated[Seconds, Field(gt=0)] = 600
    disk_floor_mb: Annotated[int, Field(ge=0)] = 1000
    all_well: Annotated[str, AfterValidator(_schedule)] | None = None
    heartbeat_url: Annotated[SecretStr, AfterValidator(_secret_address)] | None = None
    quiet_hours: Annotated[str, AfterValidator(_quiet_hours)] | None = None
    voice_digests: bool = False

    plan_agents: Annotated[int, Field(ge=1, le=32)] = 3
    plan_pool: Annotated[int, Field(ge=1, le=32)] = 6
    plan_role: Annotated[str, Lowered] | None = None
    evaluator_model: str = "sonnet"
    evaluator_timeout: Annotated[Seconds, Field(gt=0)] = 300
    evaluator_plan_characters: Annotated[int, Field(ge=0)] = 50_000

    whisper_model: str | None = None
    language: Annotated[str, Lowered, Field(pattern=r"^([a-z]{2,3}|auto)$")] = "en"
    preload_speech: bool = True
    speech_idle_seconds: Seconds = 600
    voice: str | None = None
    voice_replies: Annotated[Literal["always", "spoken", "never"], Lowered] = "spoken"

    http: bool = True
    port: Annotated[int, Field(ge=0, le=65535)] = 7463
    allowed_hosts: Annotated[tuple[HostName, ...], NoDecode, _listed(r"[,;\s]+")] = ()
    api_token: SecretStr | None = None

    z_ai_api_key: SecretStr | None = None
    glm5_api_endpoint: WebAddress = "https://api.z.ai/api/paas/v4/chat/completions"
    glm5_anthropic_endpoint: WebAddress = "https://api.z.ai/api/anthropic"
    glm5_model: str = "glm-5.3"
    glm5_thinking_enabled: bool = True
    glm5_concurrency: Annotated[int, Field(ge=1, le=64)] = 4
    glm5_max_steps: PositiveInt = 40
    glm5_max_tokens: PositiveInt = 2_000_000
    glm5_max_seconds: Annotated[Seconds, Field(gt=0)] = 1800

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings

    @property
    def kind_commands(self) -> dict[str, tuple[str, ...]]:
        return {"claude": self.claude_command, "codex": self.codex_command, "gemini": self.gemini_command}

    @property
    def zone(self) -> ZoneInfo:
        if self.timezone:
            return ZoneInfo(self.timezone)
        try:
            return tzlocal.get_localzone()
        except (LookupError, ValueError):
            # TZ can hold a rule that is no zone's name.
            return ZoneInfo("UTC")

    @property
    def secrets(self) -> tuple[str, ...]:
        return tuple(value.get_secret_value() for _, value in self if isinstance(value, SecretStr))


SETTING_NAMES = tuple(map(_variable, Settings.model_fields))


def load_settings(*, working_directory: bool = False) -> Settings:
    """The environment first, then `.env` in the working directory if asked for, then `.env` in the home folder."""
    nearby = read_env_file(Path(".env")) if working_directory else {}
    home = find_home()
    if "CREWCALL_HOME" in nearby and not os.environ.get("CREWCALL_HOME"):
        home = expand_path(nearby["CREWCALL_HOME"])
    saved = read_env_file(home / ".env") | nearby | {"CREWCALL_HOME": str(home)}
    values: dict[str, Any] = {name: value for name, value in saved.items() if name in SETTING_NAMES}
    try:
        return Settings(**values)
    except ValidationError as error:
        faults = {str(fault["loc"][0]).upper(): fault["msg"] for fault in error.errors()}

    def source(name: str) -> str | Path:
        if any(value and variable.upper() == name for variable, value in os.environ.items()):
            return "the environment"
        return Path(".env").absolute() if name in nearby else home / ".env"

    raise SettingsError(
        "\n".join(
            f"{name}: {fault.removeprefix('Value error, ')}. Correct it in {source(name)}."
            for name, fault in faults.items()
        )
    )
