"""Compiles the engine's C to WebAssembly, whenever the package is built or installed."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = Path(__file__).parent / "arena" / "callbreak_arena"
SOURCE = PACKAGE / "engine" / "c"
# The two give the same answers. Safari has vector instructions only from 16.4 on.
BUILDS = {
    PACKAGE / "engine" / "engine.wasm": "mvp+sign_ext+nontrapping_fptoint+bulk_memory+simd128",
    PACKAGE / "viewer/static/engine.wasm": "mvp+sign_ext+nontrapping_fptoint+bulk_memory",
}
# A fused multiply and add would round differently from one machine to the next.
FLAGS = ("-std=c11", "-O2", "-flto", "-ffp-contract=off", "-nostdlib", "-s", "-Wl,--no-entry")


def build() -> None:
    zig = [sys.executable, "-m", "ziglang", "cc", "--target=wasm32-freestanding", *FLAGS]
    files = sorted(path.name for path in SOURCE.glob("*.c"))
    # Whoever installs may have no home folder for the compiler's cache.
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"ZIG_GLOBAL_CACHE_DIR": cache, "ZIG_LOCAL_CACHE_DIR": cache}
        fresh = Path(cache, "engine.wasm")
        for built, processor in BUILDS.items():
            command = [*zig, f"-mcpu={processor}", *files, "-o", str(fresh)]
            subprocess.run(command, cwd=SOURCE, env=environment, check=True)
            # A site or a test may be reading the one that is there.
            if not built.exists() or built.read_bytes() != fresh.read_bytes():
                built.write_bytes(fresh.read_bytes())


class EngineHook(BuildHookInterface):
    def initialize(self, version, build_data):
        build()
