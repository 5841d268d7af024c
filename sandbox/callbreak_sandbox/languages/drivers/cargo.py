"""Builds with Cargo, offline, in a copy of the upload."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

_VENDORED = """[source.crates-io]
replace-with = "vendored-sources"
[source.vendored-sources]
directory = {}
"""


def prepare(copy: Path, cargo_home: Path) -> None:
    shutil.copytree(".", copy, copy_function=shutil.copyfile)
    # A newer Cargo's lock cannot be read by an older one, and vendor/ has the same versions.
    for lock in copy.rglob("Cargo.lock"):
        lock.unlink()
    cargo_home.mkdir()
    if (copy / "vendor").is_dir():
        (cargo_home / "config.toml").write_text(_VENDORED.format(json.dumps(str(copy / "vendor"))))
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
