import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.speech.spoken_form import spoken_form


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("## Done\n**Bold**, _soft_ and `code`", "Done. Bold, soft and code."),
        ("- [x] one\n- see [the log](http://127.0.0.1/log)", "one. see the log."),
        ("Run this:\n```sh\nrm -r build\n```", "Run this:"),
        ("<b>Alex</b> is ready 🎉", "Alex is ready."),
        ("It is at http://127.0.0.1:8000/a?b=1.", "It is at a link."),
        ("45% used, 220k left", "forty five percent used, two hundred twenty thousand left."),
        ("1,200 lines, 3.25 each", "one thousand two hundred lines, three point two five each."),
        ("1h30m, then 1 min, then 45s", "one hour thirty minutes, then one minute, then forty five seconds."),
        ("at 14:05, 08:00 or 9pm", "at two oh five PM, eight o'clock or nine PM."),
        ("on 2027-03-22", "on March twenty second, two thousand twenty seven."),
        ("$3.50, $0.07 and $1", "three dollars fifty cents, seven cents and one dollar."),
        ("2/7 tasks (the 3rd is #12)", "two of seven tasks, the third is number twelve."),
        ("the 101st of 1,000,005", "the one hundred first of one million five."),
        ("version 2.1.40", "version two point one point forty."),
        ("billing-api, kubeflow_ops, nginx-conf", "billing api, kubeflow ops, nginx conf."),
        ("Cleo’s ~/code/app/userStore.py in café", "Cleo's user Store dot py in cafe."),
    ],
)
def test_wording(written, spoken):
    assert spoken_form(written) == spoken


@settings(derandomize=True, deadline=None)
@given(st.text(st.sampled_from("0123456789.,:/-$%#*_`[]()<>|hms é\n"), max_size=60) | st.text(max_size=60))
def test_no_digit_or_markup_is_left(text):
    assert not set(spoken_form(text)) & set("0123456789*_`#[]<>|$%/")
