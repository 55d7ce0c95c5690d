"""Calls compiled code on NumPy arrays."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pleat import _jax, _native
from pleat._arrays import Spec, converted, is_number, to_array, to_spec, to_tensor
from pleat._errors import InputError
from pleat._kernels import Kernel


class Function:
    """Machine code for one function, which `compile` gives. Many threads may call it at once.

    `arguments` and `results` have a `Spec` for each of its own.
    """

    def __init__(
        self,
        native: _native.Function,
        convention: _jax.Convention | None,
        kernels: Iterable[Kernel],
    ) -> None:
        self._native = native
        # The code refers to them only weakly.
        self._kernels = tuple(kernels)
        self._convention = convention
        self.arguments: tuple[Spec, ...] = tuple(map(to_spec, native.arguments))
        self.results: tuple[Spec, ...] = tuple(map(to_spec, native.results))

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        """Gives one result by itself, and several as a tuple. JAX's functions keep their trees.

        An array must have the dtype of its argument. A Python number or a list is converted.
        """
        if self._convention:
            flat = self._convention.flatten(arguments, keywords)
            return self._convention.unflatten(self._call(flat))
        if keywords:
            raise TypeError("only a function of JAX's takes keyword arguments")
        results = self._call(list(arguments))
        return results[0] if len(results) == 1 else tuple(results)

    def report(self) -> str:
        """Lists what all calls so far ran on the device, and what on the host."""
        return self._native.report().decode(errors="replace")

    def __repr__(self) -> str:
        arguments, results = (
            ", ".join(map(str, specs)) for specs in (self.arguments, self.results)
        )
        return f"<pleat.Function ({arguments}) -> ({results})>"

    def _call(self, arguments: list[Any]) -> list[Any]:
        if len(arguments) != len(self.arguments):
            raise TypeError(
                f"the function takes {len(self.arguments)} arguments, but got {len(arguments)}"
            )
        tensors = self._native.call([self._argument(i, x) for i, x in enumerate(arguments)])
        pairs = zip(map(to_array, tensors), self.results, strict=True)
        return [array[()] if spec.is_scalar else array for array, spec in pairs]

    def _argument(self, index: int, x: Any) -> _native.Tensor:
        if is_number(x) or isinstance(x, list | tuple):
            try:
                x = converted(x, self.arguments[index].dtype)
            except InputError as error:
                raise InputError(f"argument {index}: {error}") from None
        return to_tensor(x)
