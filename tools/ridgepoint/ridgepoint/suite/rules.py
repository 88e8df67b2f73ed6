"""The run rules: what each tier may change. docs/suite.md has those that no program can check."""

from ridgepoint.reports.answers import TUNING
from ridgepoint.suite.cases import CASES
from ridgepoint.suite.plan import Choice

LEAST_REPEATS = 3

# The deck keys that the tier `free` may set too. They change the scheme, and not the problem.
SCHEME = {
    "iwave_asg": ("scheme", "time.cfl", "time.dt", "time.correction"),
    "pvfmm_vlist": ("order", "precision", "vlist.precision"),
    "dg_octree": ("degree", "time.cfl", "time.dt", "time.local"),
    "pic_deposit": ("scheme", "spectral", "time.cfl", "time.dt"),
    "xgc_push": ("time.dt", "time.subcycles"),
    "stencil_idioms": (),
}

# The hashes of a build's sources that have to be those of the release.
FIXED_SOURCES = {"base": ("kernels", "rest"), "ported": ("rest",), "free": ()}


def is_among(key: str, keys: tuple[str, ...]) -> bool:
    return "=" not in key and any(key == each or key.startswith(f"{each}.") for each in keys)


def violations(tier: str, case: str, choice: Choice) -> list[str]:
    found = []
    if choice.plugin and tier == "base":
        found.append("it loads a plug-in, which needs the tier 'ported' or 'free'")
    for key in choice.settings:
        if is_among(key, SCHEME[CASES[case].app]):
            if tier != "free":
                found.append(f"it sets {key}, which changes the scheme and needs the tier 'free'")
        elif not is_among(key, TUNING):
            found.append(f"it sets {key}, which no tier may change")
    return found
