"""What the run records of earlier releases lack, worked out from the names in them."""

FILES = {"input", "read", "root_read", "output", "snapshot", "checkpoint", "restart", "restore"}
MESSAGES = {"halo", "guards", "ghosts", "mail", "send", "unpack", "broadcast", "exchange"}

# Without the field `answer`: the miniapps whose variants all give the same bits.
BIT_IDENTICAL = ("iwave_asg", "xgc_push", "stencil_idioms")


def region_kind(path: str) -> str:
    names = path.split("/")
    if path in ("step", "evaluate", "sweep"):
        return "loop"
    if names[-1] in ("wait", "vote", "mail"):
        return "waiting"
    return "io" if FILES & set(names) else "communication" if MESSAGES & set(names) else "compute"
