"""How the hot loops become machine code, and three instructions that numba does not offer.

A compiled loop allocates nothing: its caller hands it the arrays to fill. So it counts no references, and can be
loaded from the cache without numba's compiler, which would double the time of a start. That takes numba's internals,
so `pyproject.toml` bounds its version.
"""

import os
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import binding, ir  # type: ignore[import-untyped]
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.extending import intrinsic

from ontofilter.resources import PACKAGE, cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])
Int: Any = np.int64
Unsigned: Any = np.uint64  # as an index, it spares the test for a negative one
LANES_AT_ONCE = 16
AHEAD = 12  # rows; by then a prefetched value has arrived
_OWN_SOURCE = sha256(Path(__file__).read_bytes()).hexdigest()
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"contract"}, "no_cfunc_wrapper": True}


class _Cache(FunctionCache):
    """numba's own would miss a change to a helper or a constant in another file, as an upgrade brings."""

    def _index_key(self: Any, signature: Any, codegen: Any) -> Any:
        return signature, codegen.magic_tuple(), _fingerprint(self._py_func)


@cache
def _fingerprint(function: Any) -> str:
    code = function.__code__
    total = sha256(code.co_code + repr((code.co_consts, code.co_names, _OWN_SOURCE)).encode())
    for value in map(function.__globals__.get, code.co_names):
        if isinstance(value, np.ndarray):
            total.update(value.tobytes())
        elif isinstance(value, int | float | tuple | np.generic):
            total.update(repr(value).encode())
        elif hasattr(value, "py_func"):
            total.update(_fingerprint(value.py_func).encode())
    return total.hexdigest()


class _QuickCache(_Cache):
    """Loads machine code alone: not numba's compiler, and not the bitcode that other loops could be linked with."""

    def load_overload(self: Any, signature: Any, context: Any) -> Any:
        with self._guard_against_spurious_io_errors():
            saved = self._cache_file.load(self._index_key(signature, context.codegen()))
            if saved and saved[1].argtypes == signature:  # two processes may have saved under one name
                (name, kind, (machine_code, _)), loop, *rest = saved
                symbols = loop.llvm_func_name, loop.llvm_cpython_wrapper_name, loop.env_name
                context.codegen()._engine._defined_symbols.update(symbols)  # which numba would read from the bitcode
                return self._impl.rebuild(context, ((name, kind, (machine_code, _no_bitcode())), loop, *rest))
        return None


@cache
def _no_bitcode() -> Any:
    return binding.parse_assembly("").as_bitcode()


def _jit(function: Callable[..., Any], **options: Any) -> Any:
    return numba.njit(**_OPTIONS, **options)(function)


def _cached(dispatcher: Any, kind: Any) -> Any:
    config: Any = numba.config
    usual = config.CACHE_DIR
    if not usual and not os.access(PACKAGE, os.W_OK):
        config.CACHE_DIR = str(cache_folder() / "numba")
    try:
        dispatcher._cache = kind(dispatcher.py_func)
    finally:
        config.CACHE_DIR = usual
    return dispatcher


def compiled(function: Function) -> Function:
    """Compile a loop that Python calls, on its first call, and keep the machine code for later runs."""
    return cast(Function, _cached(_jit(function, _nrt=False), _QuickCache))


def allocating(function: Function) -> Function:
    """The same for a loop of training, which may make arrays."""
    return cast(Function, _cached(_jit(function, _nrt=True), _Cache))


def helper(function: Function) -> Function:
    """A function that only compiled loops may call."""
    return cast(Function, _jit(function, _nrt=False, no_cpython_wrapper=True, forceinline=True))


def _instruction(generate: Callable[..., Any]) -> Callable[..., None]:
    """`generate` gets LLVM's builder and the arguments: arrays as the address of their first item."""

    def typed(context: Any, *types: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            values = [
                context.make_array(type)(context, builder, value).data
                if isinstance(type, numba.types.Array)
                else context.cast(builder, value, type, numba.int64)
                for type, value in zip(types, cgutils.unpack_tuple(builder, arguments[0]), strict=True)
            ]
            generate(builder, *values)

        return numba.void(numba.types.StarArgTuple.from_types(types)), lower

    return cast(Callable[..., None], intrinsic(typed))


@_instruction
def prefetch(builder: Any, array: Any, index: Any) -> None:
    """Ask for an item of a flat array that will be needed soon. The index may be out of range."""
    address, number = builder.bitcast(builder.gep(array, [index]), cgutils.voidptr_t), cgutils.int32_t
    type = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
    function = cgutils.get_or_insert_function(builder.module, type, "llvm.prefetch.p0")
    builder.call(function, [address, number(0), number(3), number(1)])


@_instruction
def copy_items(builder: Any, target: Any, at: Any, source: Any, start: Any, count: Any) -> None:
    """`target[at : at + count] = source[start : start + count]`, for flat arrays of one type."""
    size = ir.Constant(count.type, source.type.pointee.width // 8)
    cgutils.raw_memcpy(builder, builder.gep(target, [at]), builder.gep(source, [start]), count, size)


@_instruction
def add_lanes(builder: Any, target: Any, at: Any, source: Any, start: Any) -> None:
    """Add LANES_AT_ONCE items of one flat array of integers to as many of another, which may be wider."""
    wide, narrow = (ir.VectorType(array.type.pointee, LANES_AT_ONCE) for array in (target, source))
    sums = builder.bitcast(builder.gep(target, [at]), wide.as_pointer())
    terms = builder.load(builder.bitcast(builder.gep(source, [start]), narrow.as_pointer()), align=1)
    terms = terms if wide == narrow else builder.sext(terms, wide)
    builder.store(builder.add(builder.load(sums, align=1), terms), sums, align=1)
