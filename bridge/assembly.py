"""Builds core, the conversation's parts and the channels from the settings. Nothing is started here."""

import logging
from functools import partial

from bridge.channels.channel import Channel
from bridge.channels.telegram.access import Access
from bridge.channels.telegram.channel import TelegramChannel
from bridge.channels.voice_notes import VoiceNotes
from bridge.channels.web.channel import WebChannel
from bridge.commands import all_handlers
from bridge.conversation.chat_memory import ChatMemory
from bridge.conversation.context import Context
from bridge.conversation.conversation import Conversation
from bridge.home import own_program, socket_path
from bridge.messages.audience import Audience
from bridge.messages.do_not_disturb import DoNotDisturb
from bridge.messages.inbox import Inbox
from bridge.messages.notifier import Notifier
from bridge.messages.outbox import Outbox
from bridge.messages.voicing import Voicing
from bridge.network import unsettled_environment
from bridge.redaction import Redactor
from bridge.settings import Settings
from bridge.speech.worker import SpeechWorker
from bridge.wording.tasks import title_after
from core.agents.desk import DeskOptions
from core.agents.startup import AgentOptions
from core.background import Background
from core.crew import Crew, CrewOptions
from core.errors import OutOfReach
from core.glm.settings import GlmSettings
from core.health import HealthOptions
from core.hosts import Host
from core.hosts.environment import persons_environment
from core.hosts.local import LocalHost
from core.hosts.ssh import SshHost
from core.kinds.registry import KindOptions
from core.machines import Machine
from core.machines.records import HostRecord
from core.plans.options import PlanOptions
from core.store import Store
from core.teammates.teammate import TeammateOptions

log = logging.getLogger(__name__)


def crew_options(settings: Settings) -> CrewOptions:
    socket = settings.tmux_socket or socket_path(settings.home, "tmux.sock")
    key = settings.z_ai_api_key.get_secret_value() if settings.z_ai_api_key else None
    glm = GlmSettings(key, settings.glm5_api_endpoint, settings.glm5_anthropic_endpoint, settings.glm5_model)
    redactor = Redactor(settings.secrets)

    def retitle(title: str, prompt: str) -> str:
        # First, since a secret that the title cuts short would not be recognised.
        return title_after(title, redactor.clean(prompt))

    return CrewOptions(
        settings.home,
        str(socket),
        settings.max_agents,
        AgentOptions(
            settings.permission_mode,
            own_program(),
            retitle,
            DeskOptions(settings.desk_wait, settings.desk_idle),
        ),
        KindOptions(
            settings.kind_commands,
            settings.default_kind,
            glm if key else None,
            settings.agent_teams,
        ),
        settings.project_roots,
        glm,
        settings.release_url,
        settings.stop_wait,
        HealthOptions(
            settings.health_interval, settings.wait_after, settings.stall_after, settings.disk_floor_mb * 1_000_000
        ),
        TeammateOptions(
            settings.glm5_concurrency,
            settings.glm5_thinking_enabled,
            settings.glm5_max_steps,
            settings.glm5_max_tokens,
            settings.glm5_max_seconds,
        ),
        PlanOptions(
            settings.plan_agents,
            settings.plan_pool,
            settings.plan_role,
            settings.evaluator_model,
            settings.evaluator_timeout,
            settings.evaluator_plan_characters,
        ),
        settings.speech_idle_seconds,
    )


def local_host(settings: Settings) -> Host:
    return LocalHost(persons_environment(unsettled_environment(), settings.secrets))


def other_host(settings: Settings, record: HostRecord) -> Host:
    environment = local_host(settings).environment
    host = SshHost(record.name, record.destination, settings.ssh_command, settings.home / "ssh", environment)
    if record.is_removed:
        # Its first call would connect otherwise.
        host.problem = OutOfReach(
            record.name, f"The host {record.name} was removed.", "`crewcall host add` brings it back."
        )
    return host


def make_context(settings: Settings, store: Store, background: Background) -> Context:
    crew = Crew(store, local_host(settings), partial(other_host, settings), background, crew_options(settings))
    inbox, outbox, access = Inbox(store), Outbox(store), Access(store, settings.telegram_allowed_users)
    audience = Audience(access.chats_by_user if settings.telegram_bot_token else dict)
    quiet = DoNotDisturb(store, settings.zone, settings.quiet_hours)
    voicing = Voicing(store, inbox, settings.voice_replies)
    notifier = Notifier(inbox, outbox, Redactor(settings.secrets), audience, quiet, voicing)

    async def hide_logins(machine: Machine) -> None:
        notifier.redactor.add_logins(machine.host.environment)

    crew.links.on_reach.append(hide_logins)
    return Context(crew, settings, inbox, outbox, notifier, ChatMemory(store), all_handlers())


def remote_channels(conversation: Conversation, speech: SpeechWorker, *, has_prompt: bool) -> list[Channel]:
    """The web, and Telegram if a bot is set up."""
    ctx, settings = conversation.ctx, conversation.ctx.settings
    voice_notes = VoiceNotes(speech)
    if not settings.telegram_bot_token:
        return [WebChannel(conversation, voice_notes, shows_link=True)]
    access = Access(ctx.crew.store, settings.telegram_allowed_users)
    if not access.users() and not has_prompt:
        log.warning("Nobody may use the bot yet. Run `crewcall pair`, or set TELEGRAM_ALLOWED_USERS.")
    return [
        # The link's lines would push a pairing code off a small terminal.
        WebChannel(conversation, voice_notes, shows_link=bool(access.users()) or not has_prompt),
        TelegramChannel(settings.telegram_bot_token.get_secret_value(), conversation, access, voice_notes),
    ]
