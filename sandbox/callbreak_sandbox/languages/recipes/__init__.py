"""The commands that build and start a program.

A language gives one or more recipes, which are tried in order until one builds. So a manifest
that asks for more than the host has does not stop a bot that builds without it.
"""

from collections.abc import Callable

from callbreak_sandbox.languages.recipes import c, go, java, python, rust, simple
from callbreak_sandbox.languages.recipes.project import Project, Recipe

RECIPES: dict[str, Callable[[Project], list[Recipe]]] = {
    "python": python.recipes,
    "javascript": simple.javascript,
    "c": c.recipes,
    "cpp": c.recipes,
    "java": java.recipes,
    "rust": rust.recipes,
    "go": go.recipes,
    "typescript": simple.typescript,
    "executable": simple.executable,
}


def recipes_for(project: Project) -> list[Recipe]:
    found = RECIPES.get(project.language.key, simple.from_table)(project)
    return [recipe for index, recipe in enumerate(found) if recipe not in found[:index]]
