"""Builds a package's library, its path crates and its program with rustc alone."""

import functools
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any


def manifest(home: Path) -> dict[str, Any]:
    return tomllib.loads((home / "Cargo.toml").read_text("utf-8-sig"))


def compile_crate(home: Path, *arguments: str) -> None:
    edition = manifest(home).get("package", {}).get("edition")
    options = [f"--edition={edition if isinstance(edition, str) else 2021}", "-L", "../tmp"]
    for name, need in manifest(home).get("dependencies", {}).items():
        if "path" in need and isinstance(need, dict) and (made := library(home / need["path"])):
            options += ["--extern", f"{name.replace('-', '_')}={made[1]}"]
    if status := subprocess.call([*sys.argv[4:], *options, *arguments]):
        sys.exit(status)


def library(home: Path) -> tuple[str, str] | None:
    """Its name and its file, if the package has one."""
    return built_library(home.resolve())


@functools.cache
def built_library(home: Path) -> tuple[str, str] | None:
    settings = manifest(home).get("lib", {})
    source = home / settings.get("path", "src/lib.rs")
    if not source.exists():
        return None
    name = settings.get("name", manifest(home)["package"]["name"]).replace("-", "_")
    made = f"../tmp/lib{name}.rlib"
    compile_crate(home, "--crate-type=rlib", f"--crate-name={name}", str(source), "-o", made)
    return name, made


if __name__ == "__main__":
    package, entry, out = sys.argv[1:4]
    try:
        own = library(Path(package))
        uses = ["--extern", "=".join(own)] if own else []
        compile_crate(Path(package), *uses, "--crate-name=bot_program", entry, "-o", out)
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        sys.exit(f"Cannot follow Cargo.toml: {error}")
