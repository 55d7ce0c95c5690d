"""What can be done with a whole program."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from pleat import _native
from pleat._errors import Diagnostic, to_diagnostic
from pleat._function import Function
from pleat._kernels import Kernel
from pleat._options import FoldOptions, choice, to_fold_options
from pleat._sources import Source, load

if TYPE_CHECKING:
    from typing_extensions import Unpack


def fold(
    source: Source,
    *,
    kernels: Iterable[Kernel] = (),
    threads: int | None = None,
    entry: str | None = None,
    warn_on_wrap: bool = False,
    summary: bool = False,
    locations: bool = False,
    **options: Unpack[FoldOptions],
) -> str:
    """Folds a program in place, as `--pleat-fold-in-place` does, and gives its MLIR text.

    Each result is a constant of its op's own dialect, and all other ops stay as they are.
    `source` is MLIR text or bytes, a path, a `Program`, or what JAX has lowered or exported.
    The options are those of the pass, with `_` for `-`. With `locations`, the text has them.
    `summary` and `warn_on_wrap` concern only the ops of other dialects than Pleat's.
    """
    checked = to_fold_options(options, entry=entry)
    program = load(source, kernels, threads)
    with program._context:
        program._native.fold_in_place(checked, warn_on_wrap, summary)
    return program.text(locations=locations)


def optimize(
    source: Source,
    *,
    kernels: Iterable[Kernel] = (),
    threads: int | None = None,
    entry: str | None = None,
    locations: bool = False,
    **options: Unpack[FoldOptions],
) -> str:
    """Runs the default pipeline, `--pleat-optimize`, and gives MLIR text in Pleat's dialect."""
    checked = to_fold_options(options, entry=entry)
    program = load(source, kernels, threads)
    with program._context:
        program._native.optimize(checked)
    return program.text(locations=locations)


def compile(
    source: Source,
    entry: str = "main",
    *,
    kernels: Iterable[Kernel] = (),
    threads: int | None = None,
    device: str = "cpu",
    accept_inexact: bool = False,
    **options: Unpack[FoldOptions],
) -> Function:
    """Optimizes a program, and compiles its public function `entry` for this machine.

    `source` and the options are those of `fold`. By default it runs on a thread for each core.
    With `device="opencl"`, or `"opencl:NUMBER"`, its kernels run on that device. One that cannot
    promise the CPU's bits is an error, unless `accept_inexact` is set.
    """
    if not isinstance(entry, str):
        raise TypeError("`entry` is a function's name; pass arguments to what compile returns")
    if not isinstance(device, str):
        raise TypeError('`device` is a name, such as "opencl"')
    checked = to_fold_options(options, entry=entry)
    program = load(source, kernels, threads)
    with program._context:
        program._native.optimize(checked)
        function = program._native.compile(entry, device, bool(accept_inexact))
    convention = program._convention if entry == "main" else None
    return Function(function, convention, program._context.kernels)


@dataclasses.dataclass(frozen=True)
class Object:
    """The contents of an object file, and of the C header that declares its functions.

    For GPU kernels, `code` is their source and `header` is their description in JSON.
    """

    code: bytes = dataclasses.field(repr=False)
    header: str = dataclasses.field(repr=False)


def compile_object(
    source: Source,
    *,
    target: str = "",
    cpu: str = "",
    features: str = "",
    emit: Literal["obj", "asm", "llvm", "opencl", "cuda"] = "obj",
    prefix: str | None = None,
    parallel: bool = False,
    stack_limit: int | None = None,
    **options: Unpack[FoldOptions],
) -> Object:
    """Optimizes a program, and compiles its public functions for a caller in C.

    The keywords are the flags of `pleat-compile`, and the options of `fold`.
    """
    wanted = _native.ObjectOptions()
    wanted.target = _native.Target(target, cpu, features)
    wanted.form = choice(_native.CodeForm, emit, "emit")
    wanted.is_parallel = parallel
    wanted.stack_limit = stack_limit
    if prefix is not None:
        wanted.prefix = prefix
    checked = to_fold_options(options)
    program = load(source, (), None)
    with program._context:
        program._native.optimize(checked)
        result = program._native.compile_object(wanted)
    return Object(result.code, result.header)


@dataclasses.dataclass(frozen=True)
class OverflowFinding(Diagnostic):
    """A signed op that is not proved safe. Its notes name the inputs that matter.

    `is_unbounded` says that this is only because nothing bounds an input.
    """

    is_unbounded: bool = False


@dataclasses.dataclass(frozen=True)
class OverflowReport:
    """The ops that may overflow, and how many signed ops have each verdict."""

    findings: tuple[OverflowFinding, ...]
    safe: int
    may_overflow: int
    unbounded: int
    not_judged: int


def check_overflow(
    source: Source, *, list_unbounded: bool = False, kernels: Iterable[Kernel] = ()
) -> OverflowReport:
    """Finds the signed ops that may overflow, as `--pleat-check-overflow` does.

    With `list_unbounded`, the findings include the ops whose inputs nothing bounds.
    """
    program = load(source, kernels, None)
    with program._context:
        report = program._native.overflow_report(list_unbounded)
    findings = []
    for native in report.findings:
        found = to_diagnostic(native.diagnostic)
        findings.append(
            OverflowFinding(found.location, found.message, found.notes, native.is_unbounded)
        )
    counts = report.counts
    return OverflowReport(
        tuple(findings), counts.safe, counts.may_overflow, counts.unbounded, counts.not_judged
    )
