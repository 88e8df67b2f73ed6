"""Lets one command at a time plan and submit the jobs of a folder."""

import fcntl
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ridgepoint.errors import InputError

LONGEST_SILENCE = 20  # seconds, of an owner that touches its lock every second
LOCK_NAMES = "lock", "lock.owner"


def is_fresh(file: Path) -> bool:
    try:
        return time.time() - file.stat().st_mtime < LONGEST_SILENCE
    except OSError:
        return False


@contextmanager
def locked(out: Path, command: str) -> Iterator[None]:
    """flock is exact on one node, where it works. Creating a file works on every file system."""
    in_use = InputError(
        f"another 'ridgepoint {command}' is using {out}; wait for it, or choose another --out"
    )
    lock, owner = (out / name for name in LOCK_NAMES)
    with lock.open("w") as stream:
        try:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_abandoned = owner.exists() and owner.read_text() == socket.gethostname()
        except BlockingIOError:
            raise in_use from None
        except OSError:
            is_abandoned = False
        if is_abandoned or (owner.exists() and not is_fresh(owner)):
            owner.unlink(missing_ok=True)
        try:
            with owner.open("x") as claim:
                claim.write(socket.gethostname())
        except FileExistsError:
            raise in_use from None
        done = threading.Event()

        def beat() -> None:
            while not done.wait(1):
                with suppress(OSError):
                    owner.touch()

        (heart := threading.Thread(target=beat)).start()
        try:
            yield
        finally:
            done.set()
            heart.join()
            owner.unlink(missing_ok=True)
