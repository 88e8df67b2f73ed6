"""What a report is made from: the runs and studies under some folders."""

from dataclasses import dataclass, field
from pathlib import Path

from ridgepoint.files import read_json
from ridgepoint.models.machine import Machine, read_machine
from ridgepoint.reports.run_record import RunRecord, find_runs, read_run_record
from ridgepoint.studies.folder import point_states
from ridgepoint.tables import Cell


@dataclass
class Sources:
    runs: list[RunRecord] = field(default_factory=list)
    missing: list[list[Cell]] = field(default_factory=list)  # a study's points that are not done
    names: list[str] = field(default_factory=list)
    machine: Machine | None = None

    def add_study(self, folder: Path) -> None:
        plan = read_json(folder / "study.json")
        self.names.append(f"{plan['name'].text()} ({plan['scaling'].text()} scaling)")
        if plan["machine"] and Path(plan["machine"].text()).exists():
            self.machine = read_machine(Path(plan["machine"].text()), roofs_alone=True)
        for point, state in point_states(folder).items():
            if state.name != "done":
                self.missing.append([point.name, state.name, state.reason])
            if (point / "run/run.json").exists():
                run = read_run_record(point / "run")
                self.runs += [run] if state.name == "done" or run.status == 3 else []

    def add(self, path: Path) -> None:
        studies = [file.parent.absolute() for file in sorted(path.rglob("study.json"))]
        for study in studies:
            self.add_study(study)
        if not studies:
            self.names.append(path.absolute().name)
        for run in path.rglob("run.json") if studies else find_runs(path):
            if not any(map(run.absolute().is_relative_to, studies)):
                self.runs.append(read_run_record(run))
        self.runs = list({run.record.file.resolve(): run for run in self.runs}.values())
