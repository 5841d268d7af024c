"""The ways round the layers that import-linter cannot see."""

import ast
import tomllib
from pathlib import Path

import pytest
from django.apps import apps

import callbreak_platform

HOME = Path(callbreak_platform.__file__).parent
CONTRACTS = tomllib.loads((HOME.parents[1] / "pyproject.toml").read_text())["tool"]["importlinter"]
(LAYERS,) = [
    each["layers"] for each in CONTRACTS["contracts"] if each["name"] == "The site's layers"
]


def app_of(model):
    """Its package, which need not be its stored label."""
    return model._meta.app_config.name.removeprefix("callbreak_platform.")


MODELS = [model for model in apps.get_models() if app_of(model) in LAYERS]


def nodes_of(folder):
    for path in folder.rglob("*.py"):
        if "migrations" not in path.parts:
            yield from ((path.name, node) for node in ast.walk(ast.parse(path.read_text())))


def names_in(node):
    """The names that it could be giving to the ORM."""
    match node:
        case ast.Attribute(attr=text) | ast.keyword(arg=str(text)) | ast.Constant(value=str(text)):
            return text.removeprefix("-").split("__")
    return []


def relations_that_lead_up_from(app):
    lower = [model for model in MODELS if app_of(model) in LAYERS[LAYERS.index(app) :]]
    fields = [field for model in lower for field in model._meta.get_fields()]
    up = [field for field in fields if field.related_model in set(MODELS) - set(lower)]
    names = {name for field in up for name in (field.name, field.get_accessor_name())}
    return names - {field.name for field in fields if field not in up}


@pytest.mark.parametrize("app", sorted(set(map(app_of, MODELS))))
def test_no_app_follows_a_reverse_relation_into_a_higher_one(app):
    forbidden = relations_that_lead_up_from(app)
    used = {(file, name) for file, node in nodes_of(HOME / app) for name in names_in(node)}
    assert {(file, name) for file, name in used if name in forbidden} == set()


def test_nothing_is_wired_by_a_django_signal_or_found_by_its_apps_name():
    roundabout = {"django.db.models.signals", "django.dispatch", "django.apps", "importlib"}
    imports = [(file, node) for file, node in nodes_of(HOME) if isinstance(node, ast.ImportFrom)]
    users = {file for file, node in imports if node.module in roundabout}
    assert users <= {"authors_wheel.py", "apps.py"}
