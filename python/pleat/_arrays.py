"""NumPy's dtypes and arrays, as Pleat's types and tensors."""

from __future__ import annotations

import dataclasses
import functools
import importlib
import operator
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from pleat import _native
from pleat._errors import InputError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike, NDArray

Shape = tuple[int | None, ...]

# By the dialect's spelling.
_NUMPY_NAMES = {
    "i1": "bool",
    **{f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"ui{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
    **{f"f{bits}": f"float{bits}" for bits in (16, 32, 64)},
}
_ML_DTYPES_NAMES = {
    "bf16": "bfloat16",
    "i4": "int4",
    "i2": "int2",
    "ui4": "uint4",
    "ui2": "uint2",
    "f8E5M2": "float8_e5m2",
    "f8E4M3": "float8_e4m3",
    "f8E3M4": "float8_e3m4",
    "f8E4M3FN": "float8_e4m3fn",
    "f8E5M2FNUZ": "float8_e5m2fnuz",
    "f8E4M3FNUZ": "float8_e4m3fnuz",
    "f8E4M3B11FNUZ": "float8_e4m3b11fnuz",
    "f8E8M0FNU": "float8_e8m0fnu",
    "f6E2M3FN": "float6_e2m3fn",
    "f6E3M2FN": "float6_e3m2fn",
    "f4E2M1FN": "float4_e2m1fn",
}
_TYPES_BY_NAME = {
    name: _native.Type[spelling] for spelling, name in (_NUMPY_NAMES | _ML_DTYPES_NAMES).items()
}
# NumPy counts bytes in these, and the dialect bits.
_AMBIGUOUS_SPELLINGS = ("i1", "i2", "i4", "i8", "f16")

# Pickling uses it to make a scalar of any dtype from its bytes.
_scalar_from_bytes = np.int8(0).__reduce__()[0]


@functools.cache
def _type_of_dtype(dtype: np.dtype[Any]) -> _native.Type:
    if dtype.name not in _TYPES_BY_NAME:
        raise TypeError(f"Pleat has no type for the dtype {dtype}")
    found = _TYPES_BY_NAME[dtype.name]
    _native.add_scalar_type(found, dtype.newbyteorder("="), _scalar_from_bytes)
    return found


def type_of(dtype: DTypeLike) -> _native.Type:
    """Also takes the name of one of ml_dtypes' types, and the dialect's spelling."""
    if isinstance(dtype, str):
        if dtype in _AMBIGUOUS_SPELLINGS:
            raise TypeError(
                f"'{dtype}' is one type in NumPy and another in MLIR; write it like 'int8'"
            )
        if found := _TYPES_BY_NAME.get(dtype, _native.Type.__members__.get(dtype)):
            return found
    return _type_of_dtype(np.dtype(dtype))


@functools.cache
def dtype_of(element: _native.Type) -> np.dtype[Any]:
    if element.name in _NUMPY_NAMES:
        dtype: np.dtype[Any] = np.dtype(_NUMPY_NAMES[element.name])
    else:
        try:
            ml_dtypes = importlib.import_module("ml_dtypes")
        except ImportError as error:
            raise ImportError(f"an array of {element.name} needs the package ml_dtypes") from error
        dtype = np.dtype(getattr(ml_dtypes, _ML_DTYPES_NAMES[element.name]))
    _type_of_dtype(dtype)
    return dtype


# This tells the native module of NumPy's own scalar classes.
for _spelling in _NUMPY_NAMES:
    dtype_of(_native.Type[_spelling])


def is_number(x: object) -> bool:
    """Whether it is a literal: a Python number, and not a NumPy scalar."""
    return isinstance(x, int | float) and not isinstance(x, np.generic)


def is_float(dtype: np.dtype[Any]) -> bool:
    """NumPy's own `kind` does not tell it of ml_dtypes' types."""
    return "float" in dtype.name


def to_tensor(x: ArrayLike) -> _native.Tensor:
    """Shares the memory of an array that is in C order, or that repeats one element."""
    array = np.asarray(x)
    element = _type_of_dtype(array.dtype)
    is_splat = array.size > 1 and not any(array.strides)
    stored = array.flat[:1] if is_splat else array
    dense = np.ascontiguousarray(stored, dtype_of(element))
    return _native.Tensor(element, array.shape, dense.reshape(-1).view(np.uint8), is_splat)


def to_array(tensor: _native.Tensor) -> NDArray[Any]:
    """A view of the tensor's memory."""
    elements = tensor.bytes().view(dtype_of(tensor.type))
    if tensor.is_splat and elements.size:
        return np.broadcast_to(elements.reshape(()), tensor.shape)
    return elements.reshape(tensor.shape)


def to_extents(shape: Iterable[int | None]) -> list[int]:
    return [_native.DYNAMIC if extent is None else operator.index(extent) for extent in shape]


@dataclasses.dataclass(frozen=True, init=False)
class Spec:
    """What is known of a value before it is computed.

    `Spec(np.float32, (None, 4))` is a matrix with any number of rows. `Spec(np.int32)` is a bare
    scalar, and `Spec(np.int32, ())` a tensor of rank 0. A `shape` of `...` gives a tensor of
    unknown rank, whose `shape` is then None.
    """

    dtype: np.dtype[Any]
    shape: Shape | None
    is_scalar: bool

    def __init__(self, dtype: DTypeLike, shape: Sequence[int | None] | Any = None) -> None:
        if isinstance(shape, int | np.integer):
            shape = [shape]
        extents = None if shape is ... else tuple(() if shape is None else shape)
        if any(extent is not None and operator.index(extent) < 0 for extent in extents or ()):
            raise InputError(f"the shape {extents} has a negative extent; None stands for any")
        object.__setattr__(self, "dtype", dtype_of(type_of(dtype)))
        object.__setattr__(self, "shape", extents)
        object.__setattr__(self, "is_scalar", shape is None)

    def __str__(self) -> str:
        return str(to_native_spec(self))


def to_native_spec(spec: Spec) -> _native.Spec:
    if not isinstance(spec, Spec):
        raise TypeError(f"expected a pleat.Spec, not {type(spec).__name__}")
    shape = None if spec.shape is None else to_extents(spec.shape)
    return _native.Spec(type_of(spec.dtype), shape, spec.is_scalar)


def to_spec(native: _native.Spec) -> Spec:
    dtype = dtype_of(native.type)
    if native.is_scalar:
        return Spec(dtype)
    if native.shape is None:
        return Spec(dtype, ...)
    return Spec(dtype, [None if extent == _native.DYNAMIC else extent for extent in native.shape])


def converted(x: object, dtype: np.dtype[Any]) -> NDArray[Any]:
    """Numbers in another dtype. A float may be rounded, but an integer must keep its value."""
    array = np.asarray(x)
    if array.dtype == dtype:
        return array
    is_exact = not is_float(dtype)
    if is_exact and array.dtype.kind == "f" and isinstance(x, list | tuple):
        # NumPy has rounded any integer that stands beside a float or past `int64`.
        return _converted_one_by_one(x, dtype)
    if array.dtype.kind in "OSUc":
        raise InputError(f"its elements are no numbers of the type {dtype}")
    with np.errstate(invalid="ignore"):
        result = array.astype(dtype)
    if is_exact and not np.array_equal(result, array):
        raise InputError(f"its values do not fit in {dtype}")
    return result


def _converted_one_by_one(x: Sequence[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    numbers = np.array(x, object)
    elements = [converted(number, dtype) for number in numbers.flat]
    return np.array(elements, dtype).reshape(numbers.shape)
