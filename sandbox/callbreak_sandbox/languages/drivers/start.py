"""Starts a Python bot that is a package, or that has its modules under src/."""

import importlib
import importlib.util
import json
import runpy
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path


def top_as_package(top: Path, names: list[str]) -> str:
    name = next((each for each in names if not importlib.util.find_spec(each)), "bot_package")
    spec = importlib.util.spec_from_file_location(name, top / "__init__.py")
    if spec is None or not (top / "__init__.py").exists():
        spec = ModuleSpec(name, None)
    spec.submodule_search_locations = [str(top)]
    sys.modules[name] = importlib.util.module_from_spec(spec)
    if spec.loader:
        spec.loader.exec_module(sys.modules[name])
    return name


def main() -> None:
    plan = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    top, module = Path.cwd(), plan["module"]
    beside, roots = str((top / plan["entry"]).parent), [str(top / "src"), str(top)]
    if module is None:
        sys.path[:] = [beside, *sys.path[1:], *roots]
        runpy.run_path(str(top / plan["entry"]), run_name="__main__")
        return
    if "." in module:
        # Its fellows are found as a script's are, unless one would hide a more important module.
        important = {module.partition(".")[0], *sys.stdlib_module_names}
        hides = any(path.stem in important for path in Path(beside).iterdir())
        sys.path[:] = [*roots, *sys.path[1:]]
        sys.path.insert(len(sys.path) if hides else 0, beside)
    else:
        sys.path[:] = [*sys.path[1:], *roots]
        module = f"{top_as_package(top, plan['names'])}.{module}"
    if plan["function"]:
        sys.exit(getattr(importlib.import_module(module), plan["function"])())
    runpy.run_module(module, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
