#!/usr/bin/env python3
"""Measures Rankine, prints a Markdown table, and keeps the raw figures as JSON.

Run it on a machine that is doing nothing else. docs/explanation/performance.md explains the studies.
"""
import argparse
import csv
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RANKINE = str(ROOT / "rankine")
TABLE_COLUMNS = "ranks zones h1 l2 qp dofs fom0 fom1 t1 fom2 t2 fom3 t3 fom tt".split()
# Of the cores study. Rankine's runs there take a second or two, which one stall of a shared host can double.
TURNS = 3


def mpirun(ranks, threads=1):
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    bound = ["--use-hwthread-cpus", "--bind-to", "hwthread", *(["--map-by", f"slot:PE={threads}"] if threads > 1 else [])]
    return ["mpirun", *as_root, *bound, "-np", str(ranks)] if ranks > 1 else []


def run(command, expected=("-", "-")):
    """Runs Rankine or Laghos, reads the lines that both print, and checks |e| at a step."""
    print("running", shlex.join(command), file=sys.stderr, flush=True)
    start = time.perf_counter()
    done = subprocess.run([*command, "-f", "-mb", "-no-nc"], cwd=ROOT, capture_output=True, text=True)
    wall = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(f"bench: that run ended with status {done.returncode}:\n{done.stderr}")
    row = [line for line in done.stdout.splitlines() if re.match(r"\| *\d", line)][-1]
    figures = dict(zip(TABLE_COLUMNS, map(float, re.findall(r"[\d.]+", row))))
    norms = dict(re.findall(r"^step +(\d+),.*\|e\| = ([^,\s]+)", done.stdout, re.M))
    step, norm = expected
    if step != "-" and not abs(float(norms.get(step, "nan")) / float(norm) - 1) <= 1e-7:
        sys.exit(f"bench: |e| at step {step} is {norms.get(step, 'not printed')}, and should be {norm}")
    host, device = re.search(r"set size: \d+/(\d+) MB, \d+/(\d+) MB", done.stdout).groups()
    return figures | {"wall": wall, "host_mb": int(host), "device_mb": int(device)}


def run_rankine(arguments, device, ranks=1, expected=("-", "-"), threads=1):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "run.json")
        figures = run([*mpirun(ranks, threads), RANKINE, *arguments.split(), "-d", device, "--json", str(file)], expected)
        record = json.loads(file.read_text())
    counts = {key: record["figures_of_merit"][key] for key in ("cg_iterations", "stages", "updates")}
    hardware = {key: record["hardware"][key] for key in ("device", "processor")}
    return figures | record["timings"] | counts | hardware | {"arguments": arguments}


def warm(arguments, device):
    """Fills the kernel cache with one step; the velocity solve's kernel depends on the size."""
    if device == "cuda":
        run([RANKINE, *arguments.split(), "-ms", "0", "-d", device])


def case_rows():
    with open(ROOT / "data/benchmarks.tsv", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def peer(case, options, ours):
    """Laghos's figures: measured now if a binary is given, else those on record for an H100."""
    if options.laghos:
        ranks = len(os.sched_getaffinity(0)) if options.device == "cpu" else 1
        return run([*mpirun(ranks), options.laghos, *case["arguments"].split(), "-d", options.device])
    recorded = {key[5:]: float(value) for key, value in case.items() if key.startswith("h100_") and value != "-"}
    return recorded if "H100" in ours["device"] else {}


def cases(options):
    for case in case_rows():
        if case["case"][0] != ("C" if options.device == "cpu" else "G") or not re.fullmatch(options.only, case["case"]):
            continue
        row = {"case": case["case"]}
        for solver in ("fast", "default"):
            arguments = f"{case['arguments']} --solver {solver}"
            warm(arguments, options.device)
            row[solver] = run_rankine(arguments, options.device, expected=(case["step"], case["e_norm"]))
        yield row | {"laghos": peer(case, options, row["default"])}


def show_case(row):
    ours, theirs = row["default"], row["laghos"]

    def beside(value, key, digits, higher_is_better=False):
        ratio = theirs.get(key) and (value / theirs[key] if higher_is_better else theirs[key] / value)
        return f"{value:.{digits}f}" + (f" ({ratio:.1f}×)" if ratio else "")

    memory = "device_mb" if ours["device_mb"] else "host_mb"
    return {
        "Case": row["case"],
        **{key.upper(): beside(ours[key], key, 0, True) for key in ("fom1", "fom2", "fom3")},
        "TT, s": beside(ours["tt"], "tt", 2),
        "Laghos TT, s": f"{theirs['tt']:.2f}" if theirs else "-",
        "Process, s": beside(ours["wall"], "wall", 1),
        "Memory, MB": f"{ours[memory]}" + (f" ({ours[memory] / theirs[memory]:.2f}×)" if theirs.get(memory) else ""),
        "TT, fast solver, s": beside(row["fast"]["tt"], "tt", 2),
    }


def box(dimension, order, zones_per_axis, attempts):
    """Sedov on a cube, made by as many refinements as its size allows."""
    levels = min(4, (zones_per_axis & -zones_per_axis).bit_length() - 1)
    cells = " ".join(f"-n{axis} {zones_per_axis >> levels}" for axis in "xyz")
    return f"-p 1 -dim {dimension} {cells} -rs {levels} -ok {order} -ot {order - 1} -ms {attempts - 1} -tf 1e5"


def orders(options):
    for dimension in (2, 3):
        nodes = {"cpu": {2: 448, 3: 48}, "cuda": {2: 1344, 3: 96}}[options.device][dimension]
        for order in range(1, 9):
            if re.fullmatch(options.only, f"{dimension}d-{order}"):
                arguments = box(dimension, order, round(nodes / order), 3 if options.device == "cpu" else 6)
                yield {"dimension": dimension, "order": order} | run_rankine(arguments, options.device)


def sizes(options):
    """From the second last size to the last, the zones grow ten times."""
    for side in {"cpu": (4, 8, 12, 18, 39), "cuda": (8, 16, 24, 32, 52, 112)}[options.device]:
        yield {"dimension": 3, "order": 2} | run_rankine(box(3, 2, side, max(3, 160 // side)), options.device)


def show_per_point(row):
    points = row["zones"] * row["qp"]
    return {
        "Dimension": row["dimension"],
        "-ok": row["order"],
        "Zones": int(row["zones"]),
        "H1 dofs": int(row["h1"]),
        **{
            f"{name}, ns a point": f"{1e9 * row[seconds] / (row[count] * points):.3g}"
            for name, seconds, count in (("CG iteration", "t1", "cg_iterations"), ("Forces", "t2", "stages"), ("Update", "t3", "updates"))
        },
        "TT a stage, ms": f"{1e3 * row['tt'] / row['stages']:.3g}",
        "Memory, MB": row["device_mb"] or row["host_mb"],
    }


def ways_to_use(count, arguments, expected):
    threads = run_rankine(f"{arguments} --threads {count}", "cpu", expected=expected)
    ranks = run_rankine(arguments, "cpu", count, expected) if count > 1 else threads
    mixed = {"mixed": run_rankine(arguments, "cpu", count // 4, expected, threads=4)} if count > 4 else {}
    return {"threads": threads, "ranks": ranks} | mixed


def cores(options):
    """C1 fills a node, and C5 is so small that latency counts."""
    for case in (row for row in case_rows() if row["case"] in ("C1", "C5")):
        arguments, expected = case["arguments"], (case["step"], case["e_norm"])
        for count in (1 << power for power in range(len(os.sched_getaffinity(0)).bit_length())):
            if re.fullmatch(options.only, f"{case['case']}-{count}"):
                turns = [ways_to_use(count, arguments, expected) for _ in range(TURNS)]
                medians = {way: sorted((turn[way] for turn in turns), key=lambda figures: figures["tt"])[TURNS // 2] for way in turns[0]}
                laghos = run([*mpirun(count), options.laghos, *arguments.split()], expected) if options.laghos else {}
                yield {"case": case["case"], "cores": count, **medians, "laghos": laghos}


def show_cores(row):
    columns = {"Case": row["case"], "Cores": row["cores"]}
    for key, name in (("tt", "TT"), ("wall", "Process")):
        theirs = row["laghos"].get(key)
        columns[f"{name}: Laghos"] = f"{theirs:.1f}" if theirs else "-"
        for kind in ("ranks", "threads"):
            ours = row[kind][key]
            columns[f"{name}: {kind}"] = f"{ours:.2f}" + (f" ({theirs / ours:.1f}×)" if theirs else "")
    columns["TT: ranks of 4 threads"] = f"{row['mixed']['tt']:.2f}" if row.get("mixed") else "-"
    return columns


STUDIES = {"cases": (cases, show_case), "orders": (orders, show_per_point), "sizes": (sizes, show_per_point), "cores": (cores, show_cores)}


def print_table(rows):
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    for line in lines:
        print("| " + " | ".join(map(str, line)) + " |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--laghos", type=os.path.abspath, help="a Laghos binary to run beside each case, a rank to a core")
    parser.add_argument("--only", default=".*", help="a regular expression for cases (C1), orders (3d-4) or cores (C1-16)")
    parser.add_argument("--folder", type=Path, default=ROOT / "results", help="where the JSON goes")
    parser.add_argument("--show", action="store_true", help="print the table of the JSON in that folder, and run nothing")
    options = parser.parse_args()
    if options.laghos and not os.access(options.laghos, os.X_OK):
        parser.error(f"{options.laghos} is not a program; give the path of a built laghos")
    measure, show = STUDIES[options.study]
    file = options.folder / f"{options.study}-{options.device}.json"
    rows = json.loads(file.read_text()) if options.show and file.exists() else []
    if not options.show:
        subprocess.run([RANKINE, "--help"], stdout=subprocess.DEVNULL, check=True)
        options.folder.mkdir(parents=True, exist_ok=True)
        for row in measure(options):
            rows.append(row)
            file.write_text("[\n" + ",\n".join(map(json.dumps, rows)) + "\n]\n")
    if not rows:
        parser.error(f"nothing to show: --only matches nothing, or {file} is missing")
    print_table([show(row) for row in rows])


if __name__ == "__main__":
    main()
