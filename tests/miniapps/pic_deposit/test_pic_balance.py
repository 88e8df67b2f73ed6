"""Ranks and threads share an uneven plasma, and that changes no result."""

import pytest
from pic_decks import CELL, apart, electrons, energies, fields, grid, ions_for, warm_deck
from programs import long_case


def ball_deck(expanding, **changes):
    centre = [n * CELL for n in ((16, 16, 16) if expanding else (9, 10, 8))]
    offsets = [f"({axis} - {at})" for axis, at in zip("xyz", centre, strict=True)]
    ball = electrons(
        density={"formula": f"{'+'.join(f'{d}^2' for d in offsets)} < {5 * CELL}^2 ? 1e23 : 0"},
        per_cell=48,
        thermal=0.1,
        momentum=[{"formula": f"{expanding * 0.2 / CELL} * {d}"} for d in offsets],
    )
    return warm_deck(grid=grid(32, 32, 32), species=[ball, ions_for(ball)]) | changes


def imbalance(run):
    results = run.record["results"]
    return results["most_particles_on_a_rank"] * run.record["ranks"] / results["particles"]


@pytest.mark.parametrize("ranks", [8, long_case(27)])
@pytest.mark.parametrize("expanding", [False, True])
def test_the_fullest_rank_has_little_over_the_mean(pic, ranks, expanding):
    for steps in (0, 13, 30):
        deck = ball_deck(expanding, time={"steps": steps}, scheme={"shape": 2})
        run = pic(deck, "--verify", ranks=ranks)
        print(f"{ranks} ranks, expanding: {expanding}, step {steps}: {imbalance(run):.3f}")
        assert imbalance(run) <= 1.2
    alone = pic(deck)
    assert apart(fields(run), fields(alone)) < 1e-12
    assert apart(energies(run)["kinetic_J"], energies(alone)["kinetic_J"]) < 1e-13


def test_without_balance_one_rank_has_the_ball(pic):
    run = pic(ball_deck(False, parallel={"balance": False}, time={"steps": 2}), ranks=4)
    assert imbalance(run) == pytest.approx(4)


def test_a_uniform_plasma_lends_nothing(pic):
    run = pic(warm_deck(grid=grid(16, 16, 16)), ranks=4)
    assert run.record["results"]["rebalances"] == 0


def test_the_balance_follows_a_crowd_in_one_cell(pic):
    crowd = electrons(
        density={"formula": f"max(x, y, z) < {CELL} ? 1e20 : 0"}, per_cell=40000, momentum=[3, 1, 0]
    )
    deck = warm_deck(species=[crowd], parallel={"tile": [2, 2, 2]})
    plain = pic(deck, "--variant=reference")
    for ranks, threads in ((5, 1), (2, 2), (1, 3)):
        run = pic(deck, ranks=ranks, threads=threads)
        assert imbalance(run) <= 1.2
        assert apart(fields(run), fields(plain)) < 1e-11


def test_a_restart_is_balanced_too(pic):
    deck = ball_deck(False, time={"steps": 6})
    run = pic(deck, "--set=checkpoint.wall_limit=1e-9", status=75, ranks=3)
    pic(deck, "--restart", out=run.folder, ranks=5)
    assert imbalance(run) <= 1.2
    assert apart(fields(run), fields(pic(deck))) < 1e-12
