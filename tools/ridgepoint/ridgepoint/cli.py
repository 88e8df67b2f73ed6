"""The command line, and the one place where errors become messages."""

import argparse
import sys
from pathlib import Path

from ridgepoint import gather
from ridgepoint.errors import InputError


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="ridgepoint", description="Pictures from miniapp runs.")
    commands = top.add_subparsers(dest="command", required=True)
    draw = commands.add_parser("gather", help="draw the shot gather of an iwave_asg run")
    draw.add_argument("run", type=Path, metavar="DIR", help="a run's folder, or a traces file")
    draw.add_argument("--out", type=Path, metavar="FILE", help="default: gather.png beside it")
    draw.add_argument("--component", default="pressure", choices=gather.COMPONENTS)
    draw.add_argument(
        "--gain", type=float, default=1.5, metavar="P", help="multiply by t^P (default: 1.5)"
    )
    return top


def main() -> int:
    arguments = parser().parse_args()
    try:
        print(gather.draw(arguments.run, arguments.out, arguments.component, arguments.gain))
    except InputError as error:
        print(f"ridgepoint: error: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        print(f"ridgepoint: error: {error}", file=sys.stderr)
        return 1
    return 0
