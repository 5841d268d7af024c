"""A class's bots. Each grew from the Python starter, by functions of the standard library.

Those are real code by many hands, and each goes to one bot.
"""

import ast
import builtins
import io
import random
import sysconfig
import zipfile
from functools import cache
from pathlib import Path

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from callbreak_arena.authoring.starters import starter_files

STARTER = starter_files("python")["bot.py"].decode()


@cache
def functions(count):
    found = {}
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("[a-z]*.py")):
        text = path.read_text("utf-8")
        lines = text.split("\n")
        for node in ast.parse(text).body:
            if isinstance(node, ast.FunctionDef) and 60 < len(list(ast.walk(node))) < 600:
                found[node.name] = "\n".join(lines[node.lineno - 1 : node.end_lineno])
        if len(found) >= count:
            return list(found.values())[:count]
    raise LookupError(f"The standard library has only {len(found)} such functions.")


def grown(own, rng):
    starter = STARTER.replace(">= 13", f">= {rng.randint(11, 14)}")
    if rng.random() < 0.5:  # Many think of the same small change.
        starter = starter.replace("high_cards + max", "high_cards - 1 + max")
    return "\n\n\n".join([starter, *own]) + "\n"


def classroom(size, each=3):
    rng, pool = random.Random(1), list(functions(size * each))
    rng.shuffle(pool)
    return [grown(pool[n::size], rng) for n in range(size)]


def disguised(source, seed=0):
    """With new names, its functions in another order, no comments, and another layout."""
    tree, names = ast.parse(source), {}
    for node in ast.walk(tree):
        for field in ("id", "arg", "name", "attr"):
            old = getattr(node, field, None)
            if isinstance(old, str) and not hasattr(builtins, old):
                setattr(node, field, names.setdefault(old, f"thing_{len(names)}"))
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node):
            node.body = node.body[1:]
    random.Random(seed).shuffle(tree.body)
    return ast.unparse(tree).replace("    ", "\t").replace("\n", "  # mine\r\n\r\n")


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def enter(season, name, content, file_name="bot.py", language="python"):
    """As a frozen entry, with no trial."""
    from callbreak_platform.accounts.models import Team
    from callbreak_platform.bots.models import Bot

    team = Team.objects.create(name=name, key=name)
    bot = Bot.objects.create(team=team, name=name, key=name)
    content = content.encode() if isinstance(content, str) else content
    file = default_storage.save(f"uploads/{name}", ContentFile(content))
    version = bot.versions.create(number=1, file=file, file_name=file_name, language=language)
    season.entries.create(bot=bot, version=version)
    return bot


def compared(organiser, season):
    """The names and the similarity of each pair, once the comparison that is due has been made."""
    from callbreak_platform.likeness.actions import compare_closed_seasons
    from tests.platform.factories import work_off

    compare_closed_seasons()
    work_off()
    rows = organiser.rows(f"seasons/{season.pk}/similar/", page_size=500)
    return [({bot["name"] for bot in row["bots"]}, row["similarity"]) for row in rows]
