from tests.rig.telegram.updates import CONFLICT
from tests.rig.waiting import wait_for

ALWAYS = float("inf")
NO_PROJECTS = "no projects"


def test_polling_outlasts_an_offline_start_leftovers_and_rivals(rig):
    phone, telegram = rig.phone, rig.telegram
    telegram.webhook_set = True
    telegram.updates.allowed = ["message"]
    offline = telegram.drop_next("*", times=ALWAYS)
    phone.say("help")
    rig.start(wait=False)
    wait_for(lambda: offline.hits and "is running" in rig.log, "a try to connect", 60)
    assert NO_PROJECTS in rig.cli("say", "projects").stdout

    offline.cancel()
    guide = phone.expect("start an agent for")
    wait_for(lambda: "status" in telegram.commands, "the command menu")
    assert "no longer works" in phone.tap_data(guide, "anything")

    for trouble in (
        lambda: telegram.fail_next("getUpdates", 409, CONFLICT),
        lambda: telegram.fail_next("getUpdates", 502, "Bad Gateway"),
        lambda: telegram.fail_next("getUpdates", 429, "Too Many Requests: retry after 1", retry_after=1),
        lambda: telegram.drop_next("getUpdates", after_effect=True),
    ):
        fault = trouble()
        for _ in range(2):
            phone.ask("projects", NO_PROJECTS)
        wait_for(lambda fault=fault: fault.hits, "the fault to strike")
    assert [NO_PROJECTS in message.text for message in phone.messages] == [False] + [True] * 8

    telegram.fail_next("getUpdates", 409, CONFLICT, times=3)
    phone.ask("projects", NO_PROJECTS)
    phone.expect("Another program is using this bot's token")
    phone.ask("projects", NO_PROJECTS)

    assert rig.stop() == 0
    assert "Traceback" not in rig.log
    assert telegram.token.partition(":")[2] not in rig.log + (rig.home / "crewcall.log").read_text()


def test_a_refused_token_is_named_but_not_shown_even_if_the_network_came_late(rig):
    token = "7000000001:AAWrongTokenWrongTokenWrongToken"
    refused = rig.cli("run", TELEGRAM_BOT_TOKEN=token, CREWCALL_PRELOAD_SPEECH="true")
    assert refused.returncode == 2
    assert "TELEGRAM_BOT_TOKEN" in refused.stderr
    assert "Traceback" not in refused.stderr
    assert "WrongToken" not in refused.stdout + refused.stderr + (rig.home / "crewcall.log").read_text()

    rig.telegram.drop_next("*")
    rig.telegram.fail_next("*", 401, "Unauthorized", times=ALWAYS)
    assert rig.cli("run").returncode == 2
