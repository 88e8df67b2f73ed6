"""Ridgepoint's self-test and its suite, as tests for ReFrame. See docs/suite.md.

reframe -c ridgepoint_checks.py -r
reframe -c ridgepoint_checks.py -r -n RidgepointSuite -S size=node --distribute=idle
"""

import json
import shlex
from pathlib import Path
from typing import Any

import reframe as rfm
import reframe.utility.sanity as sn
from reframe.core.backends import getlauncher
from reframe.core.builtins import run_before, sanity_function, variable


class RidgepointTest(rfm.RunOnlyRegressionTest):
    """The job takes one node, on which the tool starts the ranks itself."""

    valid_systems = ["*"]
    valid_prog_environs = ["*"]
    sourcesdir = None
    executable = "ridgepoint"
    exclusive_access = True
    time_limit = "1h"

    @run_before("run")
    def take_one_node(self) -> None:
        self.num_tasks = self.num_tasks_per_node = self.current_partition.processor.num_cores or 2
        self.job.launcher = getlauncher("local")()


@rfm.simple_test
class RidgepointSelftest(RidgepointTest):
    executable_opts = ["selftest"]

    @sanity_function
    def all_have_passed(self) -> object:
        return sn.assert_found(r"^\d+ passed, 0 failed$", self.stdout)


@rfm.simple_test
class RidgepointSuite(RidgepointTest):
    """Its performance variables are the score, and the seconds of each case."""

    size = variable(str, value="tiny")
    cases = variable(str, value="")  # separated by commas; a score needs all of them
    options = variable(str, value="")  # more for `ridgepoint suite run`
    keep_files = ["result"]

    @run_before("run")
    def choose_options(self) -> None:
        words = ["suite", "run", f"--size={self.size}", "--out=result", *shlex.split(self.options)]
        words += [f"--cases={self.cases}"] if self.cases else []
        self.executable_opts = [shlex.quote(word) for word in words]

    def result(self) -> dict[str, Any]:
        file = Path(self.stagedir, "result/suite.json")
        sn.evaluate(sn.assert_true(file.exists(), msg=f"it wrote no result; see {self.stderr}"))
        return dict(json.loads(file.read_text()))

    def chosen_cases(self) -> list[Any]:
        names = self.cases.split(",")
        return [case for case in self.result()["cases"] if not self.cases or case["name"] in names]

    @sanity_function
    def every_case_is_verified(self) -> object:
        problems = [p for case in self.chosen_cases() for p in case.get("problems", [])]
        problems = problems if self.cases else self.result()["problems"]
        # ReFrame takes a message for a format string.
        message = "; ".join(problems).replace("{", "{{").replace("}", "}}")
        return sn.assert_false(problems, msg=message)

    @run_before("performance")
    def report_figures(self) -> None:
        if self.is_dry_run():
            return
        figures = {case["name"]: (case["seconds"]["median"], "s") for case in self.chosen_cases()}
        figures |= {"score": (self.result()["score"], "")} if self.result()["valid"] else {}
        for name, (value, unit) in figures.items():
            self.perf_variables[name] = sn.make_performance_function(sn.defer(value), unit)
