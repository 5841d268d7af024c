"""Rust: with Cargo, then with rustc for each crate of the upload, then the entry point alone."""

from callbreak_sandbox.languages.recipes.project import (
    NATIVE_OUT,
    NATIVE_START,
    Project,
    Recipe,
    argument,
    toml_table,
)

_VENDOR = (
    "Cargo.toml needs libraries that are not in the upload, and a build cannot download. "
    "To put them there, run this in the bot's folder: cargo vendor"
)


def recipes(project: Project) -> list[Recipe]:
    speed = ["-g", "-Copt-level=0"] if project.debug else ["-Copt-level=3", "-Cstrip=debuginfo"]
    rustc, entry = [project.compiler, "--cap-lints=allow", *speed], argument(project.entry)
    alone = [*rustc, "--edition=2021", "--crate-name=bot", entry, "-o", NATIVE_OUT]
    homes = (each for each in project.entry.parents if project.text(each / "Cargo.toml"))
    home = next(homes, None)
    if home is None:
        return [Recipe(alone, NATIVE_START)]
    needs = toml_table(project.text(home / "Cargo.toml"), "dependencies").values()
    is_vendored = (project.folder / "vendor").is_dir()
    lacks = not is_vendored and not all(
        isinstance(each, dict) and ("path" in each or "workspace" in each) for each in needs
    )
    job = [argument(home), entry, NATIVE_OUT]
    found = [
        Recipe([*job, *rustc], NATIVE_START, "crates.py", _VENDOR if lacks else ""),
        Recipe(alone, NATIVE_START),
    ]
    cargo = project.toolchain.program.with_stem("cargo")
    if cargo.exists() and not lacks:
        build = [*job, str(cargo), project.compiler, "dev" if project.debug else "release"]
        found.insert(0, Recipe(build, NATIVE_START, "cargo.py"))
    elif is_vendored:
        found[0] = found[0]._replace(advice="Vendored crates need Cargo, which is not installed.")
    return found
