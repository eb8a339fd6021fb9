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
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RANKINE = str(ROOT / "rankine")
TABLE_COLUMNS = "ranks zones h1 l2 qp dofs fom0 fom1 t1 fom2 t2 fom3 t3 fom tt".split()


def mpirun(ranks, threads=1):
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    bound = ["--use-hwthread-cpus", "--bind-to", "hwthread", *(["--map-by", f"slot:PE={threads}"] if threads > 1 else [])]
    return ["mpirun", *as_root, *bound, "-np", str(ranks)] if ranks > 1 else []


def execute(command, variables=None):
    """What a command printed, and its seconds."""
    print("running", shlex.join(command), file=sys.stderr, flush=True)
    start = time.perf_counter()
    done = subprocess.run(command, cwd=ROOT, env=os.environ | (variables or {}), capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"bench: that run ended with status {done.returncode}:\n{done.stderr}")
    return done.stdout, time.perf_counter() - start


def record_of(arguments, ranks=1, threads=1, program=RANKINE, variables=None):
    """The --json record of a run of Rankine, with what it printed and its seconds."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "run.json")
        out, wall = execute([*mpirun(ranks, threads), program, *shlex.split(arguments), "--json", str(file)], variables)
        return json.loads(file.read_text()) | {"out": out, "wall": wall}


def check(out, expected):
    """Compares |e| at a step, which need not be the last, in the lines that both programs print."""
    step, norm = expected
    norms = dict(re.findall(r"^step +(\d+),.*\|e\| = ([^,\s]+)", out, re.M))
    if step != "-" and not abs(float(norms.get(step, "nan")) / float(norm) - 1) <= 1e-7:
        sys.exit(f"bench: |e| at step {step} is {norms.get(step, 'not printed')}, and should be {norm}")


def run_laghos(command, expected=("-", "-")):
    """Laghos writes no record, so its table is read."""
    out, wall = execute([*command, "-f", "-mb", "-no-nc"])
    check(out, expected)
    row = [line for line in out.splitlines() if re.match(r"\| *\d", line)][-1]
    host, device = re.search(r"set size: \d+/(\d+) MB, \d+/(\d+) MB", out).groups()
    return dict(zip(TABLE_COLUMNS, map(float, re.findall(r"[\d.]+", row)))) | {"wall": wall, "host_mb": int(host), "device_mb": int(device)}


def run_rankine(arguments, device, ranks=1, expected=("-", "-"), threads=1):
    record = record_of(f"{arguments} -d {device}", ranks, threads)
    check(record["out"], expected)
    counts, memory = record["sizes"], record["memory_bytes"]
    figures = {"commit": record["commit"][:7], "arguments": arguments, "wall": record["wall"], "zones": counts["zones"], "h1": counts["h1_dofs"], "qp": counts["points_per_zone"]}
    figures |= {key: record["hardware"][key] for key in ("device", "processor", "ranks")}
    return figures | record["figures_of_merit"] | record["timings"] | {"host_mb": memory["host_sum"] >> 20, "device_mb": memory["device_sum"] >> 20}


def warm(arguments, device):
    """Fills the kernel cache with one step; the velocity solve's kernel depends on the size."""
    if device == "cuda":
        record_of(f"{arguments} -ms 0 -d cuda")


def case_rows():
    with open(ROOT / "data/benchmarks.tsv", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def peer(case, options, ours):
    """Laghos's figures: measured now if a binary is given, else those on record for that model of GPU."""
    if options.laghos:
        ranks = len(os.sched_getaffinity(0)) if options.device == "cpu" else 1
        return run_laghos([*mpirun(ranks), options.laghos, *case["arguments"].split(), "-d", options.device])
    return {key[5:]: float(value) for key, value in case.items() if re.match(r"h\d00_", key) and key[:4].upper() in ours["device"] and value != "-"}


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
                turns = [ways_to_use(count, arguments, expected) for _ in range(options.turns)]
                medians = {way: sorted((turn[way] for turn in turns), key=lambda figures: figures["tt"])[options.turns // 2] for way in turns[0]}
                laghos = run_laghos([*mpirun(count), options.laghos, *arguments.split()], expected) if options.laghos else {}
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


def contest(options, title, contenders):
    """Contenders take turns, so that a drifting machine slows all alike. The first is the yardstick."""
    if re.search(options.only, title):
        turns = [{name: measure() for name, measure in contenders.items()} for _ in range(options.turns)]
        for name in contenders:
            yield {"contest": title, "contender": name, "values": [turn[name] for turn in turns], "ratios": [turn[name] / next(iter(turn.values())) for turn in turns]}


def paths(options):
    """C1 and C5 on ranks, also by the ways of other machines. The ratios are gains over --baseline, which runs in turn."""
    known = {row["case"]: row for row in case_rows()}
    programs = {"baseline": options.baseline, "rankine": RANKINE} if options.baseline else {"rankine": RANKINE}
    for name, flags, variables in (("C1", "", {}), ("C5", "", {}), ("C5", "--transport host", {}), ("C1", "", {"RANKINE_VECTOR_API": "1"})):
        title, case = " ".join(filter(None, (name, flags, *variables))), known[name]

        def measure(program):
            record = record_of(f"{case['arguments']} {flags}", options.ranks, program=program, variables=variables)
            check(record["out"], (case["step"], case["e_norm"]))
            return {"TT, s": record["timings"]["tt"], "process, s": record["wall"], "memory, MB": record["memory_bytes"]["host_sum"] >> 20}

        if re.search(options.only, title):
            turns = [[measure(program) for program in programs.values()] for _ in range(options.turns)]
            for key in turns[0][0]:
                for k, contender in enumerate(programs):
                    yield {"contest": f"{title}: {key}", "contender": contender, "values": [turn[k][key] for turn in turns], "ratios": [turn[0][key] / turn[k][key] for turn in turns]}


def show_contest(row):
    def spread(values):
        return f"{statistics.median(values):.5g} ({min(values):.5g} to {max(values):.5g})"

    return {"Contest": row["contest"], "Contender": row["contender"], "Median (range)": spread(row["values"]), "Over the first": spread(row["ratios"])}


def rate(arguments, ranks=1, key="gflops"):
    return lambda: record_of(arguments, ranks)["rates"][key]


def sparse(options):
    def bare(points, rows, key):
        return lambda: json.loads(execute(["target/bare-cusparse", str(points), str(rows)])[0])[key]

    if options.device == "cuda":
        execute("nvcc -O2 -o target/bare-cusparse scripts/bare-cusparse.cu -lcusparse".split())
        dslash = {prec: rate(f"dslash -d cuda --dim 32 32 32 32 --check --prec {prec}", key="gbytes_per_second") for prec in ("double", "single")}
        yield from contest(options, "dslash on 32^4, GB/s", {"copy": bare(7, 1000, "copy_gbytes_per_second"), **dslash})
    rows = options.size or {"cpu": 2_000_000, "cuda": 16_000_000}[options.device]
    for points in (27, 7):
        spmv, ranks = f"spmv --stencil {points}pt --size {rows} --check", options.ranks
        on_cpu = {"hypre": rate(f"{spmv} --threads 1 --backend hypre", ranks), "ranks": rate(f"{spmv} --threads 1", ranks), "threads": rate(f"{spmv} --threads {ranks}")}
        on_gpu = {"cusparse": bare(points, rows, "gflops"), "spmv": rate(f"{spmv} -d cuda")}
        yield from contest(options, f"{points}pt, {rows} rows, GFLOP/s", on_cpu if options.device == "cpu" else on_gpu)


def dense(options):
    """On the CPU, pdgemm gets its best block size and grid."""
    side, ranks = options.size or {"cpu": 4096, "cuda": 16384}[options.device], options.ranks
    if options.device == "cuda":
        ways = {"cublas": "--backend cublas", "resident": "", "streamed": "--max-device-memory 1G"}
        yield from contest(options, f"{side}^3, GFLOP/s", {name: rate(f"gemm -m {side} -n {side} -k {side} -d cuda {flags}") for name, flags in ways.items()})
        return
    for m, k in ((side, side), (side // 8, side * 64)):
        gemm, shape = f"gemm -m {m} -n {m} -k {k} --threads 1", f"{m}x{m}x{k}"
        if re.search(options.only, shape):
            layouts = [f"--block-cyclic {32 << power} --grid {rows}x{ranks // rows}" for power in range(7) if 32 << power <= side for rows in range(1, ranks + 1) if ranks % rows == 0]
            best = max(layouts, key=lambda layout: rate(f"{gemm} --backend scalapack {layout} -r 1", ranks)())
            ways = {f"pdgemm {best}": f"--backend scalapack {best}", "rankine": "", "block-cyclic": best, "vector kernel": "--kernel vector"}
            yield from contest(options, f"{shape}, GFLOP/s", {name: rate(f"{gemm} -r 2 {flags}", ranks) for name, flags in ways.items()} | {"one rank": rate(f"{gemm} -r 1")})


def gauges(options):
    """Noh's implosion without gauges, and with a hundred fixed ones past which all zones stream."""
    for dimension, flags in ((2, options.flags or "-rs 6 -ms 400"), (3, options.flags or "-rs 3 -ms 100")):
        axes = "xyz"[:dimension]
        radius = "max(sqrt(" + " + ".join(f"{axis}^2" for axis in axes) + "), 1e-30)"
        case = f"""version = 1
mesh = {{ box = {{ low = {[0] * dimension}, high = {[1] * dimension}, zones = {[2] * dimension} }} }}
run = {{ final_time = 0.6 }}
material.gas = {{ eos = "ideal_gas", gamma = "5/3" }}
region = [{{ material = "gas", density = 1, pressure = 0, velocity = {[f"-{axis} / {radius}" for axis in axes]} }}]
boundary = [{{ attribute = {[f"{axis}_low" for axis in axes]}, type = "slip" }}, {{ attribute = {[f"{axis}_high" for axis in axes]}, type = "free" }}]
"""
        points = "".join(f'[[gauge]]\nname = "g{k}"\nposition = {[7 * (step * k % 101) / 1000 for step in (1, 37, 59)[:dimension]]}\n' for k in range(1, 101))

        def loop_over_kernels(text):
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "noh.toml").write_text(text)
                timings = record_of(f"--case {shlex.quote(folder)}/noh.toml -k {shlex.quote(folder)}/run {flags} -d {options.device}", options.ranks)["timings"]
            return timings["time_loop"] / timings["tt"]

        yield from contest(options, f"{dimension}D, time loop over TT", {"none": lambda: loop_over_kernels(case), "100 gauges": lambda: loop_over_kernels(case + points)})


def speed(options):
    """One pulse in several settings, over the box as --baseline runs it, or else under Jacobi's solver."""
    levels = options.size or {"cpu": 3, "cuda": 4}[options.device]

    def cost(name, flags="", program=RANKINE):
        def measure():
            size = f"-rs {levels - (name == 'tets')} -s 4 -ms 59"
            record = record_of(f"--case data/speed/{name}.toml {size} -d {options.device} {flags} {options.flags or ''}", options.ranks, program=program)
            return 1e9 * record["timings"]["time_loop"] / (record["sizes"]["zones"] * 4 * record["results"]["attempts"])

        return measure

    yardstick = {"baseline's box": cost("box", program=options.baseline)} if options.baseline else {"box, --solver jacobi": cost("box", "--solver jacobi")}
    names = sorted(file.stem for file in (ROOT / "data/speed").glob("*.toml"))
    yield from contest(options, "ns for a zone and a stage", yardstick | {name: cost(name) for name in names})


def physics(options):
    """What the limited viscosity, a symmetry and a formula add to the kernels, at 15 iterations in each solve."""
    plain = (ROOT / "data/cases/cost.toml").read_text()
    formula = 'eos = "formula"\npressure = "(1.4 - 1) * rho * e - 1.4 * 0.1"'
    variants = {
        "limited": plain,
        "standard": plain.replace('"limited"', '"standard"'),
        "axisymmetric": plain.replace('"planar"', '"axisymmetric"'),
        "formula": re.sub(r'eos = "stiffened_gas".*?p_inf = 0.1', formula, plain, flags=re.S),
    }

    def seconds(text):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "cost.toml").write_text(text)
            flags = f"-rs {options.size or 6} -ms 59 --warmup 30 --solver jacobi -cgt 0 -cgm 15 -d {options.device}"
            return record_of(f"--case {shlex.quote(folder)}/cost.toml {flags}", options.ranks)["timings"]["tt"]

    yield from contest(options, "TT of 60 attempts, s", {name: lambda text=text: seconds(text) for name, text in variants.items()})


STUDIES = {"cases": (cases, show_case), "orders": (orders, show_per_point), "sizes": (sizes, show_per_point), "cores": (cores, show_cores)}
STUDIES |= {study.__name__: (study, show_contest) for study in (sparse, dense, gauges, speed, physics, paths)}


def print_table(rows):
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    for line in lines:
        print("| " + " | ".join(map(str, line)) + " |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--laghos", type=os.path.abspath, help="a Laghos binary to run beside each case, a rank to a core")
    parser.add_argument("--baseline", type=os.path.abspath, help="for speed and paths: the launcher of another release of Rankine")
    parser.add_argument("--only", default=".*", help="a regular expression for cases (C1), orders (3d-4), cores (C1-16) or a contest's title (27pt)")
    parser.add_argument("--turns", type=int, default=3, help="runs of each contender, in all studies but cases, orders and sizes")
    parser.add_argument("--ranks", type=int, default=1, help="for sparse, dense, gauges, speed, physics and paths")
    parser.add_argument("--size", type=int, help="sparse's rows, the side of dense's square product, or the refinements of speed and physics")
    parser.add_argument("--flags", help="more flags for the runs of gauges and speed, as in --flags='-rs 4 -ms 15'")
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
