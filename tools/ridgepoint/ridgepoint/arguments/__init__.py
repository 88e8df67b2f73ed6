"""The commands of the tool, and their options."""

from ridgepoint import __version__
from ridgepoint.arguments.common import Parser, described
from ridgepoint.arguments.exercises import add_exercise
from ridgepoint.arguments.models import add_counters, add_ecm, add_predict, add_roofline
from ridgepoint.arguments.own_code import add_idioms, add_profile
from ridgepoint.arguments.runs import (
    add_compare,
    add_export,
    add_forecast,
    add_gather,
    add_report,
    add_selftest,
    add_study,
)
from ridgepoint.arguments.suite import add_suite
from ridgepoint.help_text import COMMAND_HELP, TOOL

# Each command is a function of the same name, in a module that is loaded only when it is needed.
COMMANDS = {
    "suite": ("suite.command", add_suite),
    "study": ("studies.command", add_study),
    "report": ("reports.command", add_report),
    "compare": ("reports.compare", add_compare),
    "forecast": ("studies.forecast", add_forecast),
    "export": ("reports.export", add_export),
    "profile": ("profiling.command", add_profile),
    "idioms": ("idioms.command", add_idioms),
    "roofline": ("models.roofline", add_roofline),
    "ecm": ("models.ecm_command", add_ecm),
    "predict": ("models.predict_command", add_predict),
    "counters": ("counting.counters", add_counters),
    "exercise": ("exercises.command", add_exercise),
    "gather": ("gather", add_gather),
    "selftest": ("selftest", add_selftest),
}


def parser() -> Parser:
    top = Parser(prog="ridgepoint", **described(TOOL))
    top.add_argument("--version", action="version", version=f"ridgepoint {__version__}")
    commands = top.add_subparsers(
        dest="command", required=True, title="commands", metavar="COMMAND"
    )
    for name, (_, add_arguments) in COMMANDS.items():
        text = COMMAND_HELP[name]
        add_arguments(commands.add_parser(name, help=text.summary, **described(text)))
    return top
