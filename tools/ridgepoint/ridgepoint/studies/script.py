"""The job script of one point. It is also meant to be read, and submitted by hand."""

import math
import shlex
from pathlib import Path

from ridgepoint.programs import description
from ridgepoint.scheduling.script import (
    SUBMIT,
    environment_lines,
    exported,
    note_job,
    script_head,
    thread_variables,
)
from ridgepoint.scheduling.site import Site
from ridgepoint.studies.definition import Point, Study
from ridgepoint.studies.inputs import CHECKSUMS

DEFAULT_MINUTES = 30

BODY = """
point={point}
cd "$point" || exit 1
if [[ $(cat status 2>/dev/null) == 0 ]]; then exit 0; fi # it has been submitted twice
rm -f status
{note_job}
{environment}

mode=--overwrite
if [[ -n $(find run -name checkpoint.h5 -o -name finished.h5 2>/dev/null) ]] &&
  ! grep -qs '^ "status": 0,' run/run.json; then
  mode=--restart
fi
record=$(cksum run/run.json 2>&1)
changed="the study's settings"
if grep -q {problem} ../../study.json &&
  changed=$(sha256sum --check --quiet ../../{checksums} 2>/dev/null); then
  (cd {folder} &&
    {command} \\
      "--out=$point/run" "$mode") >>run.log 2>&1
  status=$?
else
  echo "job.sh: error: an input has changed since this job was planned: $changed" >>run.log
  status=2
fi
# A launcher that ends the other ranks when the first exits may report their signal instead.
if [[ $(cksum run/run.json 2>&1) != "$record" ]] && grep -qs '^ "status": 75,' run/run.json; then
  status=75
fi

# 75 means that it has stopped with a checkpoint, so another job goes on from there.
{go_on}
echo "$status" >status.partial && mv status.partial status
exit "$status"
"""

GO_ON_HERE = 'if ((status == 75)); then exec bash "$point/job.sh"; fi'
GO_ON_IN_QUEUE = """if ((status == 75)) && {submit} job.sh >job.id.partial; then
  mv job.id.partial job.id
  exit 0
fi"""


def job_script(
    study: Study, site: Site, point: Point, program: Path, folder: Path, problem: str
) -> str:
    """`problem` is the hash that study.json has."""
    placement = site.place(point.ranks, point.threads)
    minutes = study.minutes or DEFAULT_MINUTES
    options = study.options(point)
    limited = study.minutes or site.scheduler != "local"
    if (
        limited
        and "checkpoint.wall_limit" not in study.settings
        and description(program)["checkpoints"].flag()
    ):
        margin = min(max(6 * minutes, 120), 30 * minutes)  # seconds, to write the checkpoint
        options.append(f"--set=checkpoint.wall_limit={60 * minutes - margin:g}")
    variables = thread_variables(site, placement)
    launch = site.launch(placement, program, exported(site, variables))
    words = [shlex.join(launch), *map(shlex.quote, options)]
    submit = " ".join(SUBMIT.get(site.scheduler, []))
    head = script_head(site, f"{study.app}_{point.name}", folder, placement, math.ceil(minutes))
    return head + BODY.format(
        point=shlex.quote(str(folder)),
        environment=environment_lines(site, program, variables),
        folder=shlex.quote(str(study.folder)),
        command=" \\\n      ".join(words),
        note_job=note_job(site),
        checksums=CHECKSUMS,
        problem=problem,
        go_on=GO_ON_IN_QUEUE.format(submit=submit) if submit else GO_ON_HERE,
    )
