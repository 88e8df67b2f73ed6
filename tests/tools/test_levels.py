"""The rules of a grade, on made-up timings."""

import pytest
from ridgepoint.exercises.definition import Hint
from ridgepoint.exercises.feedback import fitting_hint
from ridgepoint.exercises.grades import level_of, levels_in_doubt, progress_of
from ridgepoint.exercises.symptoms import symptoms_in_code
from ridgepoint.uncertainty import paired_change

LEVELS = {"bronze": 0.25, "silver": 0.5, "gold": 0.75}
STARTER = [16, 32, 24, 16]  # on a machine whose speed swings
TUNED = [1, 2, 1.5, 1]


@pytest.mark.parametrize(
    ("gain", "level"),
    [(0.5, "none"), (1.9, "none"), (2.1, "bronze"), (4.1, "silver"), (20, "gold")],
)
def test_levels_divide_the_doublings_between_the_starter_and_tuned(gain, level):
    yours = [seconds / gain for seconds in STARTER]
    speed_up = paired_change(yours, STARTER)
    progress = progress_of(speed_up, paired_change(TUNED, STARTER))
    assert level_of(LEVELS, speed_up, progress) == level
    assert not levels_in_doubt(LEVELS, {"starter": STARTER, "yours": yours, "tuned": TUNED})


def test_one_lucky_round_earns_nothing():
    yours = [16, 32, 24, 0.5]
    speed_up = paired_change(yours, STARTER)
    assert speed_up.ratio > 2
    assert level_of(LEVELS, speed_up, 0.3) == "none"
    assert levels_in_doubt(LEVELS, {"starter": STARTER, "yours": yours, "tuned": TUNED})


def test_the_range_is_students():
    change = paired_change([1, 1, 1], [2, 4, 8])  # logarithms of 1, 2 and 3 doublings
    assert (change.ratio, change.high) == pytest.approx((4, 2 ** (2 + 2.920 / 3**0.5)))


@pytest.mark.parametrize(
    ("code", "symptoms"),
    [
        ("\tvmulsd\t%xmm0, %xmm1, %xmm1\n\tvaddpd\t%xmm0, %xmm1, %xmm1\n", ["scalar"]),
        ("\tvfmadd231pd\t(%rax), %zmm0, %zmm1\n\tvaddsd\t%xmm0, %xmm1, %xmm1\n", []),
        ("\tmulps\t%xmm0, %xmm1\n\tlock cmpxchgq\t%rcx, (%rdx)\n", ["atomics"]),
        ("\tmulpd\t%xmm0, %xmm1\n\taddsd\t%xmm1, %xmm2\n", ["scalar"]),
        ("\taddpd\t%xmm0, %xmm1\n", []),
        ("\tfmadd\td0, d1, d2, d0\n", ["scalar"]),
        ("\tfmla\tv0.2d, v1.2d, v2.2d\n", []),
    ],
)
def test_symptoms_in_assembly(code, symptoms):
    assert list(symptoms_in_code(code)) == symptoms


def test_a_hint_follows_the_symptom_and_one_that_was_tried_is_passed_over():
    hints = [Hint("", "", "scalar", 9), Hint("", "", "", 0.5), *[Hint("", "", "", 9)] * 2]
    assert fitting_hint(hints, {"scalar": "seen"}, 0.6, {1}) == 1
    assert fitting_hint(hints, {}, 0.2, set()) == 2
    assert fitting_hint(hints, {}, 0.2, {2}) == fitting_hint(hints, {}, 0.6, set()) == 3
