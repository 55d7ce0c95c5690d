"""Runs Pleat and its peers on the same work, and prints or records the tables."""

import argparse
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import contestants
import numpy as np
from contestants import Pleat
from reductions import Traced, reductions, to_f8
from tables import PAGE, ROOT, Row, record_table, table
from workloads import Workload, chain, workloads

ROUNDS = 5


@dataclass
class Section:
    text: str
    speedups: dict[str, float]


def mean_line(speedups: list[float], over: str = "the seven headline workloads") -> str:
    mean = statistics.geometric_mean(speedups)
    return f"\nOver {over}, the geometric mean is **{mean:.1f}x**.\n"


def released_line(speedups: list[float]) -> str:
    return f"With the inputs released, it is {statistics.geometric_mean(speedups):.1f}x.\n"


def in_rounds(measure: Callable[[], list[float]]) -> list[float]:
    """The median of each figure. The contestants take turns, so a slow spell hits them alike."""
    rounds = [measure() for _ in range(ROUNDS)]
    return [statistics.median(figures) for figures in zip(*rounds, strict=True)]


def measure_elementwise(work: Workload, pleat: Pleat) -> list[float]:
    numpy = contestants.time_numpy(work, contestants.FOLD_REPEATS)
    copy = contestants.median_ms(contestants.reference(work).copy, contestants.FOLD_REPEATS)
    released, kept = pleat.fold(work), pleat.fold(work, "--keep-inputs")
    extra = max(released["extra"], kept["extra"])
    return [kept["fold"], released["fold"], numpy, copy, extra]


def fold_tensors(pleat: Pleat) -> Section:
    rows: list[Row] = []
    speedups, headline, releasing = {}, [], []
    for work in workloads(4096):
        if work.is_dynamic:
            continue
        upstream = pleat.canonicalize(work)
        runtime = contestants.fold_onnx_runtime(work)
        kept, released, numpy, copy, extra = in_rounds(partial(measure_elementwise, work, pleat))
        best = min(numpy, runtime, upstream or numpy)
        speedup = speedups[work.name] = best / kept
        headline += [speedup] * work.is_headline
        releasing += [best / released] * work.is_headline
        times: Row = [kept, released, numpy, runtime, upstream or "", copy]
        ratios: Row = [f"{speedup:.1f}x", f"{kept / copy:.2f}", f"{extra:.1f}"]
        rows.append([work.name, *times, *ratios])
    head = ["n = 4096", "Pleat", "inputs released", "NumPy", "ONNX Runtime", "`--canonicalize`"]
    head += ["one copy", "speed-up", "copies", "extra MB"]
    return Section(table(head, rows) + mean_line(headline) + released_line(releasing), speedups)


def run_code(pleat: Pleat) -> Section:
    rows: list[Row] = []
    speedups, headline = {}, []
    for n in 1024, 4096:
        for work in workloads(n):
            peers = [
                contestants.run_xla(work)["run"],
                contestants.run_onnx_runtime(work),
                contestants.time_numpy(work, 15),
            ]
            ours = pleat.run(work)["run"]
            speedup = speedups[f"{work.name}, {n}"] = min(peers) / ours
            headline += [speedup] * work.is_headline
            rows.append([work.name, str(n), ours, *peers, f"{speedup:.1f}x"])
    head = ["", "n", "Pleat", "XLA", "ONNX Runtime", "NumPy", "speed-up"]
    return Section(table(head, rows) + mean_line(headline), speedups)


def measure_folding(work: Traced, pleat: Pleat) -> list[float]:
    numpy = contestants.median_ms(work.reference, contestants.TRACED_REPEATS)
    released, kept, in_place = pleat.fold_traced(work)
    extra = max(released["extra"], kept["extra"])
    return [kept["fold"], released["fold"], in_place["fold"], numpy, extra]


def measure_running(work: Traced, pleat: Pleat) -> list[float]:
    numpy = contestants.median_ms(work.reference, contestants.TRACED_REPEATS)
    xla = contestants.run_traced_xla(work)
    return [pleat.run_traced(work), xla, numpy]


def folding_table(measured: dict[str, list[float]]) -> str:
    rows: list[Row] = [
        [name, kept, released, in_place, numpy, f"{numpy / kept:.2f}x", f"{extra:.1f}"]
        for name, (kept, released, in_place, numpy, extra) in measured.items()
    ]
    head = ["", "Pleat", "inputs released", "in place", "NumPy", "speed-up", "extra MB"]
    return table(head, rows)


def fold_small_types(pleat: Pleat) -> Section:
    work = to_f8()
    measured = in_rounds(partial(measure_folding, work, pleat))
    return Section(folding_table({work.name: measured}), {})


def fold_reductions(chosen: list[Traced], pleat: Pleat) -> Section:
    measured = {work.name: in_rounds(partial(measure_folding, work, pleat)) for work in chosen}
    speedups, releasing = {}, []
    for name, (kept, released, _, numpy, _) in measured.items():
        speedups[name] = numpy / kept
        releasing.append(numpy / released)
    mean = mean_line(list(speedups.values()), "these workloads")
    return Section(folding_table(measured) + mean + released_line(releasing), speedups)


def run_reductions(chosen: list[Traced], pleat: Pleat) -> Section:
    rows: list[Row] = []
    speedups = {}
    for work in chosen:
        ours, xla, numpy = in_rounds(partial(measure_running, work, pleat))
        speedup = speedups[work.name] = min(xla, numpy) / ours
        rows.append([work.name, ours, xla, numpy, f"{speedup:.2f}x"])
    mean = mean_line(list(speedups.values()), "these workloads")
    return Section(table(["", "Pleat", "XLA", "NumPy", "speed-up"], rows) + mean, speedups)


def fold_scalars(pleat: Pleat) -> Section:
    rows: list[Row] = []
    for length in 50_000, 500_000, 5_000_000:
        ours, value = pleat.fold_scalars(length, "pleat")
        theirs, expected = pleat.fold_scalars(length, "arith")
        if value != expected:
            raise AssertionError(f"a chain folds to {value}, and in arith to {expected}")
        rows.append([f"{length:,}", ours, theirs, f"{theirs / ours:.1f}x"])
    return Section(table(["ops", "Pleat", "`--canonicalize`", "speed-up"], rows), {})


def compile_code(pleat: Pleat) -> Section:
    named = {work.name: work for work in workloads(1024)}
    gelu = named["gelu"]
    contestants.run_xla(named["add"])  # So that XLA's start-up is not counted.
    theirs = statistics.median(contestants.run_xla(fresh(gelu, i))["compile"] for i in range(3))
    ours = statistics.median(pleat.run(gelu, 1)["compile"] for _ in range(3))
    rows: list[Row] = [["gelu", ours, theirs]]
    for length in 50, 500, 5000:
        work = Workload("chain", named["add"].inputs, chain(length))
        rows.append([f"a chain of {length:,} ops", pleat.run(work, 1)["compile"], ""])
    return Section(table(["", "Pleat", "XLA"], rows), {})


def fresh(work: Workload, serial: int) -> Workload:
    """The same ops on a few rows fewer, so that no cache has the compiled code."""
    return Workload(work.name, {k: x[16 * serial :] for k, x in work.inputs.items()}, work.steps)


def draw(sections: dict[str, Section], path: Path) -> None:
    import matplotlib.pyplot as plt  # Only the chart needs it.

    titles = {"fold-tensors": "Folding with the inputs kept, n = 4096", "run-code": "Compiled code"}
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "pleat", "font.size": 9})
    figure, axes = plt.subplots(1, 2, figsize=(10, 5), layout="constrained")
    for axis, (key, title) in zip(axes, titles.items(), strict=True):
        speedups = sections[key].speedups
        bars = axis.barh(np.arange(len(speedups)), list(speedups.values()), color="#3b6ea8")
        axis.bar_label(bars, fmt="%.1fx", padding=2)
        axis.set_yticks(np.arange(len(speedups)), list(speedups))
        axis.axvline(1, color="black", linewidth=0.8)
        axis.set(title=title, xlabel="speed-up over the fastest peer")
        axis.invert_yaxis()
        axis.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def record(sections: dict[str, Section]) -> None:
    for name, section in sections.items():
        record_table(name, section.text)
    if {"fold-tensors", "run-code"} <= sections.keys():
        draw(sections, PAGE.with_suffix(".svg"))


def main() -> None:
    traced = {work.name: work for work in reductions()}
    chosen: list[Traced] = []
    parts: dict[str, Callable[[Pleat], Section]] = {
        "fold-tensors": fold_tensors,
        "fold-reductions": partial(fold_reductions, chosen),
        "fold-small-types": fold_small_types,
        "fold-scalars": fold_scalars,
        "run-code": run_code,
        "run-reductions": partial(run_reductions, chosen),
        "compile-code": compile_code,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--reductions", nargs="+", choices=traced, default=list(traced))
    parser.add_argument("--record", action="store_true", help="rewrite docs/performance.md")
    arguments = parser.parse_args()
    chosen += [traced[name] for name in arguments.reductions]
    sections = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.only:
            sections[name] = parts[name](Pleat(ROOT / "build/bin", Path(scratch)))
            print(f"## {name} (ms)\n\n{sections[name].text}", flush=True)
    if arguments.record:
        record(sections)


if __name__ == "__main__":
    main()
