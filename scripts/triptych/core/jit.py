"""How kernels are compiled, and the processor instructions that numba does not expose.

Kernels allocate nothing: their callers pass the work space and the arrays for the results. That
lets numba leave out its reference counting, which is slow when threads share an index.
"""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from llvmlite import binding, ir
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

from triptych.core.cache import cache_folder

Array: TypeAlias = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

# For bit patterns, and for indices in hot loops, where it spares the test for a negative one.
unsigned: Any = numba.uint64
signed: Any = numba.int64

_OPTIONS = {"error_model": "numpy", "_nrt": False}


def _source_digest() -> str:
    # numba notices a change to a kernel's own file, but not to a helper in another one.
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _share_kernels_between_processors() -> None:
    """numba compiles for one model of processor. The image's kernels must suit all with AVX2."""
    features = binding.get_host_cpu_features()
    if all(map(features.get, ("avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe"))):
        numba.config.CPU_NAME, numba.config.CPU_FEATURES = "x86-64-v3", ""


if os.environ.get("TRIPTYCH_IMAGE"):
    _share_kernels_between_processors()

_KERNEL_FOLDER = str(cache_folder(f"kernels-{_source_digest()}"))


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """Loads a kernel without first importing all that numba can compile: a third of start-up."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        return self._load_overload(signature, context)


def kernel(function: Function) -> Function:
    """Compile a function on first use, keep it on disk, and run it without the GIL."""
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _KERNEL_FOLDER
    try:
        compiled = numba.njit(nogil=True, **_OPTIONS)(function)
        compiled._cache = _QuickCache(function)
        return cast(Function, compiled)
    finally:
        numba.config.CACHE_DIR = users_folder


def helper(function: Function) -> Function:
    """Let kernels call a function."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def aligned_empty(size: int, dtype: Any) -> Array:
    """Allocate an array that starts on a cache line."""
    memory = np.empty(size + 64, dtype)
    return memory[-memory.ctypes.data % 64 // memory.itemsize :][:size]


def instruction(definition: Callable[..., Any]) -> Callable[..., Any]:
    """Define a numba intrinsic. Kernels call it without the definition's first parameter."""
    return cast(Callable[..., Any], intrinsic(definition))


def element_pointer(
    context: Any, builder: Any, array_type: Any, array: Any, index: Any, reach: int = 0
) -> Any:
    """Emit the address of an element of a contiguous array, for use in an intrinsic.

    Where numba checks bounds, the `reach` elements from there on are checked too.
    """
    if array_type.layout != "C":
        raise TypeError("an intrinsic was given an array that is not contiguous")
    opened = context.make_array(array_type)(context, builder, array)
    for offset in (0, reach - 1) if reach and numba.config.BOUNDSCHECK else ():
        cgutils.do_boundscheck(
            context, builder, builder.add(index, index.type(offset)), opened.nitems
        )
    return builder.gep(opened.data, [index])


@instruction
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start loading `array[index]` into the cache. An index outside the array is harmless."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = element_pointer(context, builder, signature.args[0], *arguments)
        pointer = builder.bitcast(pointer, cgutils.voidptr_t)
        int32 = cgutils.int32_t
        declaration = ir.FunctionType(ir.VoidType(), [pointer.type, int32, int32, int32])
        function = cgutils.get_or_insert_function(builder.module, declaration, "llvm.prefetch.p0")
        read, keep_in_all_levels, data = int32(0), int32(3), int32(1)
        builder.call(function, [pointer, read, keep_in_all_levels, data])
        return context.get_dummy_value()

    return numba.void(array, numba.int64), emit


@instruction
def count_bits(_: Any, word: Any) -> Any:
    """Count the bits set in a 64-bit word."""
    return numba.int64(numba.uint64), lambda _, builder, __, arguments: builder.ctpop(arguments[0])
