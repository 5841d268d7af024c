"""Java source, or a jar that is ready to run."""

import os
import re

from callbreak_sandbox.languages.recipes.project import BUILT, OUT, Project, Recipe, argument

_NOT_CODE = re.compile(
    r'(?s)/\*.*?(\*/|\Z)|//[^\n]*|""".*?("""|\Z)|"(\\.|[^"\\\n])*"?|\'(\\.|[^\'\\\n])*\'?'
)
_OPTIONS = ["-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-J-Xmx1g", "-encoding", "UTF-8"]
_OPTIONS += ["-proc:none", "-nowarn", "-Xmaxerrs", "20", "-d", OUT]


def recipes(project: Project) -> list[Recipe]:
    entry, folder = project.entry, project.folder
    if entry.suffix.lower() == ".jar":
        return [Recipe(None, ["-jar", argument(entry)])]
    text = _NOT_CODE.sub("", project.text(entry))
    before_main = re.split(r"\bvoid\s{1,99}main ?\(", text)[0]
    # From Java 25, main can stand outside any class. The file then gives the class its name.
    is_compact = before_main != text and before_main.count("{") == before_main.count("}")
    public = re.search(r"(?m)^public (?:\w{1,9} ){0,3}class +(\w{1,60})", text)
    # javac wants a file to have its class's name, which "bot.java" or "bot (1).java" need not.
    name = public[1] if public else None
    if is_compact:
        name = None if entry.stem.isidentifier() else "CompactBot"
    if name and not (folder / (named := entry.with_name(f"{name}.java"))).exists():
        (folder / entry).rename(folder / named)
        entry = named
    classes = re.findall(r"(?m)^(?:\w{1,9} ){0,4}(?:class|record|enum) +(\w+)", before_main)
    package = re.search(r"(?m)^ {0,9}package +([\w.]+) *;", text)
    main = classes[-1] if classes and not is_compact else entry.stem
    jars = [argument(path) for path in project.files(".jar")]
    # Maven and Gradle keep resources/ beside java/.
    beside = [argument(each.parent / "resources") for each in entry.parents if each.name == "java"]
    places = [BUILT, ".", *jars, *beside, "src/main/resources", "resources", "src"]
    start = ["-cp", os.pathsep.join(places), f"{package[1]}.{main}" if package else main]
    build = [project.compiler, *_OPTIONS, *(["-g"] if project.debug else [])]
    build += ["-cp", os.pathsep.join([".", *jars])]
    sources = [p for p in project.files(".java") if p == entry or "test" not in p.parts[:-1]]
    lean = [p for p in sources if p == entry or "import org.junit" not in project.text(p)]
    return [Recipe([*build, *map(argument, each)], start) for each in (lean, sources)]
