"""What `--help` says of each command. The options are explained in arguments/."""

from typing import NamedTuple


class Help(NamedTuple):
    summary: str  # one line, for a list of commands
    description: str
    examples: list[str]


TOOL = Help(
    "benchmark a machine with Ridgepoint's miniapps, and analyse their performance",
    "Runs Ridgepoint's benchmark suite and scaling studies of its miniapps, writes reports on "
    "runs, and compares them with performance models. It also profiles and models your own "
    "programs. A run is the folder that a miniapp writes (its --out), and a deck is a "
    "miniapp's YAML input file. 'ridgepoint COMMAND --help' explains each command.",
    ["study run jobscripts/studies/laptop.yaml", "report runs/laptop --out laptop.html"],
)

COMMAND_HELP = {
    "selftest": Help(
        "test that this installation works",
        "Runs a small simulation with each installed miniapp, on one rank and on several, with all "
        "the miniapp's own checks, and compares the results. It then writes a report. It works in "
        "a temporary folder inside the current one. The exit status is 3 if a test has failed. "
        "See docs/install.md.",
        ["selftest", "selftest --ranks 4"],
    ),
    "suite": Help(
        "run the benchmark suite, audit and compare results, and accept nodes",
        "The suite runs ten fixed cases of the six miniapps, verifies their answers, and gives the "
        "machine one score. It is for comparing offers, and for accepting what is delivered. "
        "'ridgepoint suite ACTION --help' explains each action. See docs/suite.md.",
        ["suite run --size tiny --out runs/laptop", "suite report offer_a offer_b"],
    ),
    "study": Help(
        "plan, run and collect a scaling study",
        "Runs a miniapp on each combination of variant, ranks and threads in a study file, on this "
        "machine or through Slurm or PBS. Each such run is a point of the study. Running a study "
        "again starts only the points that are neither done nor active. The exit status is 3 if a "
        "point has failed. See docs/studies.md.",
        [
            "study run jobscripts/studies/laptop.yaml",
            "study run my_study.yaml --site jobscripts/sites/slurm.yaml --wait",
            "study status runs/laptop",
        ],
    ),
    "report": Help(
        "write an HTML report on runs or on a study",
        "Writes a self-contained HTML page that shows where the time of some runs went. Runs with "
        "the same variant, ranks and threads are treated as repeats. If the runs differ in ranks "
        "or threads, the report adds speed-up and parallel efficiency. See docs/studies.md. A "
        "report on profiles has their flame graph, idioms and models. See docs/own_code.md.",
        [
            "report runs/laptop --out laptop.html",
            "report runs/simd runs/tuned --machine machine.json",
        ],
    ),
    "compare": Help(
        "test whether runs are faster or slower than a baseline",
        "Compares B with the baseline A. It prints the change in the figure of merit (the "
        "miniapp's rate of work) and in the time of each region, with 90 % confidence intervals. "
        "The exit status is 3 if the figure of merit has fallen by more than --tolerance and its "
        "whole interval lies below zero. See docs/studies.md. Of two profiles on different numbers "
        "of cores, it prints the loss of scaling for each call path. See docs/own_code.md.",
        ["compare runs/before runs/after --tolerance 2"],
    ),
    "forecast": Help(
        "predict the time of a step on up to 100,000 ranks",
        "Predicts a miniapp's time per step and its parallel efficiency on many ranks, without "
        "running on them. The miniapp gives each rank's work and messages, and a small sample run "
        "gives the cost of the work. The times have not been checked on a cluster. See "
        "docs/studies.md.",
        ["forecast --machine machine.json --run runs/sample --weak iwave_asg my_deck.yaml"],
    ),
    "export": Help(
        "export a run's timed regions for Hatchet",
        "Writes the tree of a run's timed regions in Caliper's json-split format. Load the file in "
        "Python with hatchet.GraphFrame.from_caliper().",
        ["export runs/tuned --out regions.json"],
    ),
    "profile": Help(
        "find where any program spends its time, and what it waits for",
        "Runs a command while Linux perf samples it, and needs no recompiling. It gives the "
        "functions, loops and lines of each rank and thread with their call paths, and a flame "
        "graph. Waiting in MPI and OpenMP is blamed on the code that ran meanwhile. The command "
        "keeps its output and its exit status. For ranks on several nodes, put the launcher first. "
        "See docs/own_code.md.",
        ["profile --out prof -- mpirun -n 4 ./solver input.dat", "compare prof_on_2 prof_on_8"],
    ),
    "idioms": Help(
        "find the idioms, flops and strides of the loops in source code",
        "Reads C, C++ and Fortran, and gives each innermost loop's idioms (patterns of memory "
        "access), flops, arrays and strides, or the reason why it cannot. With a profile it adds "
        "their shares of the time. With their sizes, roofline, ecm and predict can model the "
        "loops. See docs/own_code.md.",
        ["idioms src", "idioms src --profile prof --size nx=400 --size ny=400 --size relax=1000"],
    ),
    "roofline": Help(
        "plot the kernels of runs on a machine's roofline",
        "Draws each kernel's speed against its arithmetic intensity (flops per byte), under the "
        "limits that the machine's bandwidths and peak flop rates set. It draws both the classical "
        "and the cache-aware roofline, and prints the same figures as a table. See docs/models.md.",
        ["roofline runs/simd runs/tuned --machine machine.json"],
    ),
    "ecm": Help(
        "model a loop with the execution-cache-memory (ECM) model",
        "Predicts the cycles that a loop over a grid takes when its data is in each cache level or "
        "in memory, and how many cores saturate the memory bandwidth. It works on runs of "
        "stencil_idioms and iwave_asg, on the loops that 'idioms' has found, and on loops that you "
        "describe in YAML. See docs/models.md.",
        [
            "ecm runs/simd --machine machine.json",
            "ecm inputs/loops/wave25_avx.yaml --machine inputs/machines/sandy_bridge.json",
        ],
    ),
    "predict": Help(
        "predict kernel times, and speed-ups on another machine",
        "Predicts the time of each kernel, and with --to its speed-up on a second machine or a "
        "GPU. For the loops that 'idioms' has found, it also predicts the whole program. Loops "
        "over a grid use the ECM model. Other kernels are estimated from their flops, bytes and "
        "access patterns as if their code were ideal, so trust their speed-ups more than their "
        "times. See docs/models.md.",
        ["predict runs/simd --machine machine.json --to inputs/machines/xeon_phi_knl.json"],
    ),
    "counters": Help(
        "measure IPC, cache misses and stalls, or simulate the caches",
        "Runs a miniapp once for each group of PAPI events that fits the processor's hardware "
        "counters, and derives each kernel's instructions per cycle, miss rates, instruction mix "
        "and stalls. Without counters it uses valgrind's cache simulator, which is about 50 times "
        "slower than a normal run. See docs/models.md.",
        ["counters --launcher 'mpiexec -n 2' iwave_asg my_deck.yaml --set time.steps=20"],
    ),
    "exercise": Help(
        "take and grade optimisation exercises",
        "Each exercise gives you a kernel of a miniapp that is correct but slow. You make it "
        "faster, and the grader checks its results and times it against the miniapp's tuned "
        "variant. See exercises/README.md.",
        [
            "exercise list",
            "exercise start jacobi ~/day/ada/jacobi",
            "exercise grade ~/day/ada/jacobi",
        ],
    ),
    "gather": Help(
        "draw the shot gather of an iwave_asg run",
        "Draws a shot gather: the traces that the receivers of an iwave_asg run recorded, side by "
        "side, with time running down the page.",
        ["gather runs/shot --component vz --out gather.svg"],
    ),
}

EXERCISE_HELP = {
    "list": Help(
        "list the exercises, easiest first",
        "Lists the exercises, easiest first. Each line gives the name, the hours to allow, the "
        "miniapp and the title.",
        ["exercise list"],
    ),
    "start": Help(
        "create a work folder for an exercise",
        "Creates a work folder with the exercise's instructions (README.md) and the slow starter "
        "kernel (kernel.cpp), which is the file that you edit.",
        ["exercise start jacobi ~/day/ada/jacobi --team Ada"],
    ),
    "check": Help(
        "check that your kernel gives the right results",
        "Compiles your kernel and compares its results with those of the project's own kernel on "
        "small test cases. If they differ, it shows where, and the exit status is 3.",
        ["exercise check ~/day/ada/jacobi --seed 7"],
    ),
    "grade": Help(
        "check and time your kernel, and award a level",
        "Checks your kernel on new random cases, and then times the starter, your kernel and the "
        "miniapp's tuned variant in turn. It prints your speed-up, the level that it earns "
        "(bronze, silver or gold) and a hint, and saves the grade under grades/ in the work "
        "folder.",
        ["exercise grade ~/day/ada/jacobi"],
    ),
    "hint": Help(
        "print a hint",
        "Prints one of the exercise's numbered hints. Read them in order.",
        ["exercise hint ~/day/ada/jacobi 2"],
    ),
    "solution": Help(
        "explain the worked solution",
        "Prints the explanation of the exercise's worked solution, and the path of its code.",
        ["exercise solution ~/day/ada/jacobi"],
    ),
    "leaderboard": Help(
        "write an HTML page that ranks the teams",
        "Finds all grades under a folder, and writes an HTML page that ranks the teams by their "
        "latest grade in each exercise. Grades from different machines or builds are ranked "
        "separately.",
        ["exercise leaderboard ~/day --out leaderboard.html"],
    ),
}

SUITE_HELP = {
    "list": Help(
        "list the sizes and the cases",
        "Lists the sizes, and each case's memory, the ranks that suit it and its error limit.",
        ["suite list --size node"],
    ),
    "plan": Help(
        "check the cases, and write the job script",
        "Does what 'run' does, up to the start of the job, so that you can read job.sh or submit "
        "it yourself.",
        ["suite plan --size large --site site.yaml --out runs/large"],
    ),
    "run": Help(
        "run the suite, and work out its score",
        "Measures the machine's roofs, runs every case several times in one job, verifies the "
        "answers, and writes suite.json and report.html. The same command continues a suite that "
        "was stopped. The exit status is 3 if the result is invalid.",
        [
            "suite run --size tiny --out runs/laptop",
            "suite run --size medium --site site.yaml --out runs/medium",
            "suite run --size huge --dry-run",
        ],
    ),
    "collect": Help(
        "work out the result from the runs that have ended",
        "Writes suite.json and report.html from a folder's runs, or the verdicts of an acceptance "
        "test. The exit status is 3 if the result is invalid, or a node has not passed.",
        ["suite collect runs/medium"],
    ),
    "check": Help(
        "audit a result that someone has sent",
        "Checks a result's inputs, answers and run rules, and whether its figures agree with each "
        "other and with the machine's roofs. It changes nothing, and runs nothing from the folder. "
        "The exit status is 3 if it refuses the result.",
        ["suite check offer_a"],
    ),
    "report": Help(
        "write a page that sets results side by side",
        "Audits each result, and writes one HTML page with the scores, the cases, their shares of "
        "the roofs, and why the systems differ.",
        ["suite report offer_a offer_b --out offers.html"],
    ),
    "accept": Help(
        "run the suite on every node, and name the slow and the wrong ones",
        "Runs the suite on each node by itself, and compares each with the median node. The same "
        "command continues a test that was stopped. The exit status is 3 if a node has not passed.",
        ["suite accept --site site.yaml --nodes 'n[001-512]' --out runs/delivery"],
    ),
    "compare": Help(
        "compare a result or an acceptance test with an earlier one",
        "Prints the change in each case's speed, for each node if both are acceptance tests. The "
        "exit status is 3 if a case has become slower, or no longer verifies.",
        ["suite compare runs/before_upgrade runs/after_upgrade"],
    ),
}
