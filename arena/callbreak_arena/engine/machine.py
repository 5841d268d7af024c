"""Runs the engine's WebAssembly. Each question has an instance to itself, so threads are safe."""

import atexit
import functools
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import wasmtime

BINARY = Path(__file__).with_name("engine.wasm")


class _Instance:
    def __init__(self) -> None:
        import wasmtime

        engine, module = _compiled()
        self.store = wasmtime.Store(engine)
        instance = wasmtime.Instance(self.store, module, [])
        self.exports: dict[str, Any] = dict(instance.exports(self.store))
        self.question_address = self.exports["question_address"](self.store)
        self.answer_address = self.exports["answer_address"](self.store)


# There are only ever as many as have been asked at one time.
_idle: list[_Instance] = []


@functools.cache
def _compiled() -> "tuple[wasmtime.Engine, wasmtime.Module]":
    import wasmtime

    config = wasmtime.Config()
    # Both would start threads, which a forked process lacks.
    config.parallel_compilation = False
    config.macos_use_mach_ports = False
    engine = wasmtime.Engine(config)
    return engine, wasmtime.Module(engine, BINARY.read_bytes())


def load() -> None:
    """Does now what the first question would have to."""
    _compiled()


@atexit.register
def _let_go() -> None:
    """Any later, wasmtime's own modules would be gone, and freeing its objects would fail aloud."""
    _idle.clear()
    _compiled.cache_clear()


def ask(
    function: str, question: Sequence[int], *arguments: int, answer_bytes: int = 0
) -> tuple[int, bytearray]:
    """What a function of `c/question.h` returns, and the start of its answer."""
    try:
        instance = _idle.pop()
    except IndexError:
        instance = _Instance()
    store, memory, start = instance.store, instance.exports["memory"], instance.answer_address
    memory.write(store, struct.pack(f"<{len(question)}i", *question), instance.question_address)
    returned = instance.exports[function](store, *arguments)
    answer = memory.read(store, start, start + answer_bytes) if returned >= 0 else bytearray()
    _idle.append(instance)
    if returned < 0:
        raise ValueError("No deal fits this request: it breaks the rules, or is out of range.")
    return returned, answer
