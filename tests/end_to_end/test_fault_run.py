from tests.rig.faults.run import fault_run
from tests.rig.kinds import installed_kinds


def test_a_short_fault_run_with_a_mixed_crew_loses_and_repeats_nothing(rig):
    outcome = fault_run(rig, messages=24, seed=3, kinds=[*installed_kinds(), "claude", "claude"][:3])
    assert {name: cases for name, cases in outcome.violations.items() if cases} == {}
    assert outcome.figures["reached the model"] >= 24 - 3 * outcome.figures["kill -9"]
