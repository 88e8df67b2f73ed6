"""Small decks for dg_octree, and its files."""

import h5py
import numpy as np

EQUATIONS = ["advection", "acoustic", "elastic"]
FIRST_UNKNOWN = {"advection": "q", "acoustic": "p", "elastic": "vx"}


def deck(equation, forest, level=0, degree=3, problem="plane_wave", mesh=None, **more):
    return {
        "equation": equation,
        "mesh": {"forest": forest, "level": level, **(mesh or {})},
        "degree": degree,
        "problem": problem,
        "time": {"steps": 5},
        "snapshots": {"final": False},
        **more,
    }


def custom(equation, forest, formula, **more):
    initial = {FIRST_UNKNOWN[equation]: {"formula": formula}}
    return deck(equation, forest, problem="custom", initial=initial, **more)


def results(run):
    return run.record["results"]


def final_state(run):
    """Each unknown at every node, and the nodes' positions."""
    with h5py.File(max(run.folder.glob("snapshot_*.vtkhdf"))) as file:
        fields = {name: values[...] for name, values in file["VTKHDF/PointData"].items()}
        return fields, file["VTKHDF/Points"][...]


def as_array(run):
    return np.array(list(final_state(run)[0].values()))
