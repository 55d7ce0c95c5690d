"""The calls on a whole model."""

from __future__ import annotations

import dataclasses
import importlib
import io
import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pleat import _native
from pleat._arrays import to_extents
from pleat._errors import InputError, decoded, warn
from pleat._options import Limits, to_fold_options
from pleat.onnx._files import staging_for
from pleat.onnx._verify import Comparison, Feed, Inputs, Model, check_same

if TYPE_CHECKING:
    from typing_extensions import Unpack

Path = str | os.PathLike[str]

# Half of what one message of Protobuf may hold, which leaves room to grow.
_LARGE_MODEL_BYTES = 2**30


class Options(Limits, total=False):
    """The options of `pleat-onnx`, with `_` for `-`. docs/onnx.md describes them."""

    input_shapes: Mapping[str, Sequence[int | None]]
    dims: Mapping[str, int]
    outputs: Sequence[str]
    freeze_initializers: bool
    strip_metadata: bool
    trust_shapes: bool
    exact: bool


@dataclasses.dataclass(frozen=True)
class Summary:
    """The count of each op but `Constant`, and the bytes of the files, before and after."""

    ops_before: dict[str, int]
    ops_after: dict[str, int]
    bytes_before: int
    bytes_after: int
    data_file: str | None


def fold(
    model: Any,
    output: Path | None = None,
    *,
    verify: bool | Inputs = False,
    inputs: Inputs | None = None,
    tolerance: float | None = None,
    **options: Unpack[Options],
) -> Any:
    """Evaluates what is constant in a model, and leaves its other nodes as they are.

    With an `output` path, it writes the result there and gives a `Summary`. From a path to a
    path, the model may have any size. Otherwise bytes give bytes, and a `ModelProto` or a path
    gives a new `ModelProto`.

    With `verify`, it runs both models in ONNX Runtime. If they differ, it raises a
    `VerificationError` and writes nothing. `inputs`, or `verify` itself, may map names to arrays,
    or be a list of such sets; otherwise they are random. `tolerance` is relative, and is 1e-4 by
    default, or 1e-2 for 16 bits. docs/python.md has the details.
    """
    native = _to_native(options, optimizes=False)
    return _transform(model, output, native, _checker(native, verify, inputs, tolerance))


def optimize(
    model: Any,
    output: Path | None = None,
    *,
    verify: bool | Inputs = False,
    inputs: Inputs | None = None,
    tolerance: float | None = None,
    **options: Unpack[Options],
) -> Any:
    """Does all that `fold` does, and also rewrites the run-time nodes until nothing changes.

    `exact=True` leaves out the rewrites that may change rounding.
    """
    native = _to_native(options, optimizes=True)
    return _transform(model, output, native, _checker(native, verify, inputs, tolerance))


def to_mlir(model: Any, **options: Unpack[Options]) -> str:
    """Gives the graph as the MLIR function `@main`, which `pleat.compile` takes."""
    native = _to_native(options, optimizes=False)
    lines: list[bytes] = []
    text = _native.import_onnx(*_to_source(_path_or_bytes(model)), native, lines)
    _report(lines)
    return text


_Check = Callable[[Model, Model], None]


def _checker(
    options: _native.ModelOptions,
    verify: bool | Inputs,
    inputs: Inputs | None,
    tolerance: float | None,
) -> _Check:
    if isinstance(verify, Mapping | Sequence):
        inputs = verify
    if not verify and inputs is None:
        return lambda original, result: None
    feeds = None if inputs is None else _to_feeds(inputs)
    keeps = options.keeps_interface()
    return lambda original, result: check_same(
        Comparison(original, result, keeps, feeds, tolerance)
    )


def _to_feeds(inputs: Inputs) -> list[Feed]:
    sets = [inputs] if isinstance(inputs, Mapping) else inputs
    if not all(isinstance(each, Mapping) for each in sets):
        raise TypeError("the inputs to verify on are a dict of arrays, or a list of such dicts")
    return [dict(each) for each in sets]


def _to_native(given: Options, optimizes: bool) -> _native.ModelOptions:
    rest: dict[str, Any] = dict(given)
    shapes = {name: to_extents(shape) for name, shape in rest.pop("input_shapes", {}).items()}
    outputs = rest.pop("outputs", [])
    options = _native.ModelOptions()
    options.optimizes = optimizes
    options.shapes = _native.ShapeOptions(shapes, bool(rest.pop("trust_shapes", False)))
    options.named_extents = dict(rest.pop("dims", {}))
    options.outputs = [outputs] if isinstance(outputs, str) else list(outputs)
    options.freezes_initializers = bool(rest.pop("freeze_initializers", False))
    options.strips_metadata = bool(rest.pop("strip_metadata", False))
    options.is_exact = bool(rest.pop("exact", False))
    if rest.get("float_faults") == "error":
        raise InputError("a fault in an ONNX model is never an error; use 'warn' or 'ignore'")
    options.fold = to_fold_options(rest, Limits)
    return options


def _path_or_bytes(model: Any) -> Model:
    if isinstance(model, str | os.PathLike):
        # This raises Python's own error for a file that is missing.
        os.stat(model)
        return _as_file(model)
    if isinstance(model, bytes | bytearray | memoryview):
        return bytes(model)
    if not hasattr(model, "opset_import") or not hasattr(model, "graph"):
        raise TypeError(f"a model is a ModelProto, bytes or a path, not a {type(model).__name__}")
    protobuf = importlib.import_module("google.protobuf.message")
    try:
        return bytes(model.SerializeToString())
    except (ValueError, protobuf.EncodeError) as error:
        raise InputError(
            "a ModelProto past 2 GB cannot be serialized; "
            "save it with external data, and give its path"
        ) from error


def _as_file(path: Path) -> str:
    """To the native module, "-" is a stream."""
    name = os.fsdecode(path)
    return os.path.join(os.curdir, name) if name == "-" else name


def _to_source(model: Model) -> tuple[bytes, bytes | None]:
    return (b"<model>", model) if isinstance(model, bytes) else (os.fsencode(model), None)


def _report(lines: list[bytes]) -> None:
    for line in map(decoded, lines):
        warn(line.removeprefix("warning: ").removeprefix("remark: "), line.startswith("remark: "))


def _run(
    model: Model,
    output: str,
    options: _native.ModelOptions,
    open_file: Callable[[bytes], Callable[[memoryview], object]],
) -> _native.Summary:
    lines: list[bytes] = []
    try:
        summary = _native.fold_onnx(
            *_to_source(model), os.fsencode(output), options, open_file, lines
        )
    except InputError as error:
        # A full disk is no fault of the model's.
        if isinstance(error.__cause__, OSError):
            raise error.__cause__ from None
        raise
    _report(lines)
    if count := summary.overridable_weights:
        warn(
            f"{count} of the graph's inputs are initializers, and so cannot be folded; "
            "freeze_initializers=True makes them constants",
            is_remark=True,
        )
    return summary


def _to_file(model: Model, output: str, options: _native.ModelOptions, check: _Check) -> Summary:
    with staging_for(output) as staging:
        summary = _run(model, output, options, staging.open)
        staging.finish()
        check(model, staging.path_of(output))
        staging.commit()
    before, after = (
        {decoded(op): count for op, count in counts.items()}
        for counts in (summary.ops_before, summary.ops_after)
    )
    data_file = staging.targets[0] if len(staging.targets) > 1 else None
    return Summary(before, after, summary.bytes_before, summary.bytes_after, data_file)


def _transform(
    given: Any, output: Path | None, options: _native.ModelOptions, check: _Check
) -> Any:
    model = _path_or_bytes(given)
    if output is not None:
        return _to_file(model, _as_file(output), options, check)
    is_proto = hasattr(given, "graph")
    if isinstance(model, str) or (is_proto and len(model) > _LARGE_MODEL_BYTES):
        onnx = importlib.import_module("onnx")
        # The result may need external data, which is written to a file.
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "model.onnx")
            _to_file(model, path, options, check)
            return onnx.load(path)
    buffer = io.BytesIO()
    _run(model, "-", options, lambda path: buffer.write)
    result = buffer.getvalue()
    check(model, result)
    return type(given).FromString(result) if is_proto else result
