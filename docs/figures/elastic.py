"""The figure of docs/elastic.md."""

import re
import tempfile
from pathlib import Path

import h5py
import numpy as np
from drawing import INK, chart, execute, save
from matplotlib.figure import Figure

PAGE = Path(__file__).resolve().parent.parent / "elastic.md"


def result() -> Figure:
    figure = chart(480)
    axes = figure.subplot_mosaic(
        [["divergence", "gather"], ["curl_y", "gather"]], width_ratios=(1.5, 1)
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "floor.yaml").write_text(
            re.findall(r"```yaml\n(.*?)```", PAGE.read_text(), re.DOTALL)[0]
        )
        execute(folder, "iwave_asg", "floor.yaml", "--out", "run")
        with h5py.File(min(folder.glob("run/snapshot_*.h5"))) as snapshot:
            fields = {key: snapshot[key][:, 0] for key in ("divergence", "curl_y")}
        with h5py.File(folder / "run/traces.h5") as traces:
            gather, end = traces["vz"][...].T, traces["time"][-1]
    titles = {
        "divergence": "(a) The divergence at 0.7 s: P waves",
        "curl_y": "(b) The curl: S waves",
    }
    for key, values in fields.items():
        # The square root shows the weak waves in the rock beside the strong ones in the water.
        shown = np.sign(values) * np.sqrt(np.abs(values) / np.abs(values).max())
        axes[key].imshow(shown, cmap="RdBu", vmin=-0.8, vmax=0.8, extent=(0, 3, 1, 0))
        axes[key].axhline(0.305, color=INK, linewidth=0.7)
        axes[key].set(title=titles[key], ylabel="z (km)")
    clip = 0.1 * np.abs(gather).max()
    axes["gather"].imshow(
        gather, cmap="RdBu", vmin=-clip, vmax=clip, extent=(0, 3, end, 0), aspect="auto"
    )
    axes["gather"].set(title="(c) vz on the sea floor", xlabel="x (km)", ylabel="time (s)")
    axes["curl_y"].set_xlabel("x (km)")
    return figure


if __name__ == "__main__":
    save(__file__, result)
