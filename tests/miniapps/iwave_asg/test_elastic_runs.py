"""The rest of the program, with elastic, lossy and 2-D decks."""

import h5py
import numpy as np
import pytest
from elastic_decks import ROCK, WATER, beds, elastic_deck, marine_deck
from programs import ROOT, SERIAL, execute, relative_error, shot, small_deck


def outcome(run):
    files = sorted(run.folder.glob("*.h5"))
    assert len(files) > 1
    return run.record["results"]["checksum"], [file.read_bytes() for file in files]


@pytest.mark.parametrize("flat", [False, True])
def test_ranks_threads_and_restarts_change_no_bit(iwave, flat):
    deck = marine_deck(flat)
    expected = outcome(iwave(deck, "--verify"))
    for ranks, threads in [(2, 1), (3, 1), (4, 1), (7, 1), (1, 1 if SERIAL else 2)]:
        assert outcome(iwave(deck, ranks=ranks, threads=threads)) == expected
    stopped = iwave(deck, "--set", "checkpoint.wall_limit=1e-9", status=75, ranks=2)
    other = deck | {"model": deck["model"] | {"shear_q": 41}}
    assert "another deck" in iwave(other, "--restart", out=stopped.folder, status=2).stderr
    assert outcome(iwave(deck, "--restart", out=stopped.folder, ranks=3)) == expected


def test_an_acoustic_force_on_a_cut_changes_no_bit(iwave):
    deck = {
        "grid": {"points": [41, 41, 41], "spacing": [10, 10, 10]},
        "model": {"velocity": 2000, "density": 1000},
        "time": {"steps": 40},
        "sources": [shot([200, 200, 200], 12, delay=0.04) | {"force": [1, 2, 3]}],
        "receivers": {"positions": [[150, 150, 150], [260, 250, 240]]},
        "snapshots": {"interval": 0.05},
    }
    assert outcome(iwave(deck, ranks=2)) == outcome(iwave(deck))


def test_separate_memory_changes_no_bit(iwave, separate):
    expected = outcome(iwave(marine_deck()))
    separate()
    run = iwave(marine_deck(), ranks=2)
    assert run.record["variant"] == "portable"
    assert outcome(run) == expected


def test_the_model_tool_writes_a_model_that_gives_the_same_traces(iwave, tmp_path):
    deck = ROOT / "inputs/seam_2d.yaml"
    assert execute("iwave_model", deck, tmp_path / "model.h5").status == 0
    with h5py.File(tmp_path / "model.h5") as file:
        names = sorted(file)
    assert names == ["density", "q", "shear_q", "shear_velocity", "velocity"]
    short = "--set=time.end=1.5"
    from_file = iwave(
        deck, short, *(f"--set=model.{name}.file={tmp_path}/model.h5" for name in names)
    )
    assert (
        from_file.record["results"]["checksum"] == iwave(deck, short).record["results"]["checksum"]
    )


def test_each_shot_of_a_survey_is_the_single_run(iwave):
    deck = marine_deck(flat=True)
    source = shot([0, 0, 0], 12) | {"force": [1, 0, 2]}
    survey = {"shots": {"positions": [[100, 0, 80], [500, 0, 107]]}, "groups": 2}
    run = iwave(deck | {"sources": [source], "survey": survey}, ranks=4)
    single = iwave(deck | {"sources": [source | {"position": [500, 0, 107]}]})
    assert np.array_equal(run.dataset("vz", "shot_000002/traces.h5"), single.dataset("vz"))


def test_an_acoustic_explosion_is_a_volume_over_the_modulus(iwave):
    deck = small_deck(time={"steps": 70})
    volume = iwave(deck).dataset("pressure")
    deck["sources"][0]["moment_rate"] = [1800 * 2000**2] * 3 + [0] * 3
    assert relative_error(iwave(deck).dataset("pressure"), volume).max() < 1e-5


def test_the_estimate_counts_shear_and_surface_waves(iwave, refused):
    deck = elastic_deck(
        [131, 1, 31],
        beds([], (3000, 750, 2200)),
        time={"end": 2},
        sources=[shot([100, 0, 20], 6) | {"force": [0, 0, 1]}],
        receivers={"positions": [[1200, 0, 0]]},
    )
    assert "surface wave at 713 m/s" in refused(deck)
    deck["boundaries"]["free_surface"] = False
    assert iwave(deck).record["results"]["phase_error"] < 0.1
    assert "at 400 m/s" in refused(deck | {"model": beds([], (3000, 400, 2200))})


def test_a_sloping_sea_floor_is_pointed_out(iwave):
    assert "staircase" in iwave(marine_deck(flat=True)).stderr


SOLID = {
    "equation": "elastic",
    "model": {"velocity": 3000, "shear_velocity": 1700, "density": 2200},
}


def solid(**model):
    return SOLID | {"model": SOLID["model"] | model}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            solid(shear_velocity={"formula": "x == 30 && z == 50 ? 2700 : 1700"}, averaging=False),
            "negative bulk modulus at node [3, 0, 5]",
        ),
        (solid(shear_velocity={"formula": "1700 - 10 * z"}), "-100 at node [0, 0, 18]"),
        (solid(q=100, shear_q=20), "can be at most 46.71"),
        (solid(q=0.02), "at least 5"),
        (solid(q_frequency=10), "only with model.q"),
        ({"equation": "elastic"}, "model.shear_velocity"),
        ({"model": SOLID["model"]}, "equation: elastic"),
        (
            {"grid": {"points": [21, 19, 23], "spacing": [10, 10, 10], "dimensions": 2}},
            "one point in y",
        ),
        (
            {"sources": [shot([9, 9, 9], 20) | {"moment_rate": [1, 0, 0, 0, 0, 0]}]},
            "only an explosion",
        ),
        ({"sources": [shot([9, 9, 9], 20) | {"moment_rate": [1, 1, 1]}]}, "six numbers"),
        ({"receivers": {"positions": [[9, 9, 9]], "record": "curl"}}, "only snapshots"),
        (
            {
                "equation": "elastic",
                "model": beds([100], WATER, ROCK),
                "boundaries": {"free_surface": True},
                "sources": [shot([9, 9, 0], 10)],
            },
            "radiates nothing",
        ),
    ],
)
def test_what_is_unphysical_is_refused(refused, changes, message):
    assert message in refused(small_deck(**changes), ranks=2 if "node" in message else 1)


def test_shear_velocities_in_km_per_second_are_noticed(refused, tmp_path):
    np.full(23, 1.7, "<f4").tofile(tmp_path / "vs")
    shear = {"file": "vs", "format": "raw", "axes": "z"}
    assert "looks like km/s" in refused(small_deck(**solid(shear_velocity=shear)))


def test_a_rung_of_the_acoustic_ladder_is_refused(refused):
    message = refused(small_deck(**SOLID), "--variant=simd")
    assert "reference, fused, wavefront, portable" in message
