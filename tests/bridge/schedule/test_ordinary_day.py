import random
from collections import Counter

from bridge.schedule.digests import digest_timetable
from bridge.times import read_schedule
from core import events
from core.agents import Reason, State
from core.kinds.gauges import Context, Gauges


def enlist(service, number):
    crew, folder = service.ctx.crew, service.home / f"project-{number}"
    folder.mkdir()
    agent = crew.agents.roster.enlist(crew.projects.add(folder), folder, "", None)
    crew.agents.roster.note(agent, ready_at=service.now)
    crew.agents.roster.move(agent, State.IDLE)
    return agent


def fill_context(service, agent, percent):
    service.ctx.crew.agents.roster.note_gauges(agent, Gauges(context=Context(percent, (100 - percent) * 4000)))


def test_an_ordinary_day_with_five_agents_repeats_no_message(service):
    service.start("2027-06-07 07:30", CREWCALL_ALL_WELL="every four hours", CREWCALL_HEALTH_INTERVAL=300)
    digest_timetable(service.ctx).set(
        read_schedule("every two hours", service.now, service.ctx.settings.zone), service.now, None
    )
    agents, chance = [enlist(service, number) for number in range(5)], random.Random(5)
    alex, betty, cleo, dexter, jasper = agents
    for hour in range(8, 23):
        for minute in (0, 20, 40):
            service.run_until(f"2027-06-07 {hour:02}:{minute:02}")
            crew = service.ctx.crew
            roster = crew.agents.roster
            for agent in (alex, betty):
                roster.note(agent, active_at=service.now, activity="Bash")
                roster.move(agent, State.WORKING)
                if chance.random() < 0.4:
                    crew.events.record(
                        events.TurnFinished(agent_id=agent.id, turn_id=None, background=0, at_desk=True, began=0)
                    )
                    roster.move(agent, State.IDLE)
            fill_context(service, alex, min(7 * (hour - 7), 97))
            used = {"percent_used": min(20 * (hour - 8), 100), "resets_at": service.instant("2027-06-07 14:00")}
            crew.store.set_fact("limits", [{"window": "five_hour", **used}])
        match hour:
            case 8:
                roster.move(cleo, State.WAITING, Reason.TRUST)
            case 10:
                roster.move(dexter, State.WORKING)
            case 12:
                roster.move(dexter, State.IDLE)
            case 15:
                roster.move(jasper, State.ENDED, Reason.DIED)
        if hour % 3 == 0:
            service.start()

    sentences = [reply.headline for _, reply in service.said]
    assert len(set(sentences)) == len(sentences)
    assert max(len(sentence.split()) for sentence in sentences) <= 25
    everything = [
        f"{reply.headline}\n{reply.detail}" for _, reply in service.said if "I'm running" not in reply.headline
    ]
    kinds = (
        "Cleo has waited",
        "no sign of progress",
        "percent full",
        "Jasper died in",
        "80 percent of",
        "have hit",
        "has reset",
    )
    told = Counter(kind for kind in kinds for text in everything if kind in text)
    assert [told[kind] for kind in kinds] == [4, 1, 2, 1, 1, 1, 1]
    assert [sentence.split(",")[0] for sentence in sentences if sentence.startswith("Cleo has waited")] == [
        f"Cleo has waited {waited}" for waited in ("10 minutes", "1 hour", "4 hours", "12 hours")
    ]


def test_sleeping_through_a_turn_is_not_a_stall(service):
    service.start("2027-06-07 09:00")
    service.ctx.crew.agents.roster.move(enlist(service, 0), State.WORKING)
    service.run_until("2027-06-07 09:05", step=60)
    service.sleep_until("2027-06-07 15:00")
    service.run_until("2027-06-07 15:05", step=60)
    assert service.said == []
    service.run_until("2027-06-07 15:15", step=60)
    assert [reply.headline for _, reply in service.said] == ["Alex has shown no sign of progress for 10 minutes."]
