"""Builds with Cargo, offline, in a copy of the upload."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qsl

_VENDORED = """[source.crates-io]
replace-with = "vendored-sources"
[source.vendored-sources]
directory = {}
"""


def git_sources(lock: Path) -> set[str]:
    """Cargo needs its lock only for crates from git. Else vendor/ has the same versions."""
    text = lock.read_text("utf-8-sig", errors="replace")
    sources = set(re.findall(r'(?m)^source = "git\+([^"#\n]+)', text))
    if sources:
        # An older Cargo reads only up to version 3. The sums go, as those in vendor/ do.
        text = re.sub(r"(?m)^version = \d+$", "version = 3", text)
        lock.write_text(re.sub(r"(?m)^checksum = .*", "", text), "utf-8")
    else:
        lock.unlink()
    return sources


def replacement(source: str) -> str:
    """What `cargo vendor` prints for a git source."""
    address, _, query = source.partition("?")
    keys = {"git": address, **dict(parse_qsl(query)), "replace-with": "vendored-sources"}
    lines = [f"{json.dumps(key)} = {json.dumps(value)}\n" for key, value in keys.items()]
    return f"[source.{json.dumps(f'git+{source}')}]\n{''.join(lines)}"


def prepare(copy: Path, cargo_home: Path) -> None:
    shutil.copytree(".", copy, copy_function=shutil.copyfile)
    from_git = {source for lock in copy.rglob("Cargo.lock") for source in git_sources(lock)}
    cargo_home.mkdir()
    if (copy / "vendor").is_dir():
        settings = _VENDORED.format(json.dumps(str(copy / "vendor")))
        # Cargo refuses a source that is replaced twice.
        if not any(b"replace-with" in own.read_bytes() for own in copy.glob(".cargo/config*")):
            settings += "".join(map(replacement, sorted(from_git)))
        (cargo_home / "config.toml").write_text(settings)
        # Packing leaves out hidden files and changes line endings, so the sums may not hold.
        for manifest in copy.glob("vendor/*/Cargo.toml"):
            manifest.with_name(".cargo-checksum.json").write_text('{"files": {}}')


def main(home: str, entry: str, out: str, cargo: str, rustc: str, profile: str) -> None:
    scratch = Path("../tmp").resolve()
    copy = scratch / "source"
    prepare(copy, scratch / "cargo")
    os.environ.update(CARGO_HOME=str(scratch / "cargo"), RUSTC=rustc, RUSTFLAGS="--cap-lints=allow")
    command = [cargo, "build", "--offline", "--quiet", "--bins", "--jobs=1", "--profile", profile]
    command += ["--ignore-rust-version", "--message-format=json-render-diagnostics"]
    done = subprocess.run(command, cwd=copy / home, stdout=subprocess.PIPE)
    for line in done.stdout.splitlines():
        made = json.loads(line) if line.startswith(b"{") else {}
        if made.get("executable") and (copy / entry).samefile(made["target"]["src_path"]):
            shutil.copy(made["executable"], out)
            return
    sys.exit(done.returncode or f"Cargo.toml has no program that starts at {entry}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
