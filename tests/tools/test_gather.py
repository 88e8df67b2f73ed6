import matplotlib.image
from programs import execute, small_deck


def test_draws_the_run(iwave):
    line = {"from": [0, 90, 50], "to": [200, 90, 50], "count": 21}
    run = iwave(small_deck(receivers={"lines": [line]}, time={"end": 0.2}))
    drawn = execute("ridgepoint", "gather", run.folder)
    assert (drawn.status, drawn.stdout.strip()) == (0, str(run.folder / "gather.png"))
    middle = matplotlib.image.imread(run.folder / "gather.png")[150:500, 200:700, 0]
    assert middle.min() < 0.2
    assert middle.max() > 0.8


def test_says_what_is_missing(iwave, tmp_path):
    run = iwave(small_deck(receivers={"positions": [[1, 2, 3]], "record": "vx"}))
    (tmp_path / "text.h5").write_text("not HDF5")
    for source, cause in (
        (run.folder, "has no /pressure"),
        (tmp_path, "there is no"),
        (tmp_path / "text.h5", "cannot read"),
    ):
        result = execute("ridgepoint", "gather", source)
        assert result.status == 2
        assert cause in result.errors[0]
