"""Projects as their authors lay them out. Each prints "right" if it was built as meant."""

import json
import shutil
import subprocess
import zipfile
from pathlib import PurePosixPath

import pytest

from callbreak_sandbox import building
from callbreak_sandbox.errors import UploadError
from callbreak_sandbox.languages import LANGUAGES, toolchain_of
from callbreak_sandbox.languages.recipes import recipes_for
from callbreak_sandbox.languages.recipes.project import Project
from callbreak_sandbox.programs import build_program
from tests.sandbox.test_languages import build, output_of

toolchains = pytest.mark.toolchains
WORD = "WORD = 'right'"
C_MAIN = "int puts(const char *);\nconst char *word(void);\nint main(void) { puts(word()); }"
C_WORD = 'const char *word(void) { return "right"; }'
CARGO = '[package]\nname = "my-bot"\nversion = "1.0.0"\nedition = "2021"\n'
RUST_WORD = 'pub const WORD: &str = "right";'
JAVA = 'public class Player { public static void main(String[] a) { System.out.print("right"); } }'
DEEP = "const down = (n) => n && 1 + down(n - 1); down(50000); console.log('right');"

PYTHON = {
    "a package beside its manifest": {
        "pyproject.toml": "broken [",
        "ace/__main__.py": "from .bot import WORD\nprint(WORD)",
        "ace/bot.py": WORD,
    },
    "a package alone": {
        "ace/__init__.py": "",
        "ace/__main__.py": "from ace.bot import WORD\nfrom . import bot\nprint(WORD)",
        "ace/bot.py": WORD,
    },
    "a script that the manifest names": {
        "pyproject.toml": '[project.scripts]\nace = "ace.cli:run"',
        "src/ace/cli.py": "from ace.words import WORD\ndef run(): print(WORD)",
        "src/ace/words.py": WORD,
    },
    "relative imports under src": {
        "setup.py": "",
        "src/ace/main.py": "from .words import WORD\nif __name__ == '__main__': print(WORD)",
        "src/ace/words.py": WORD,
    },
    "a main above src": {"main.py": "from ace.a import WORD\nprint(WORD)", "src/ace/a.py": WORD},
    "main imports bot": {"main.py": "import bot\nprint(bot.WORD)", "bot.py": WORD},
    "bot imports main": {"bot.py": "from main import WORD\nprint(WORD)", "main.py": WORD},
    "an unused requirement": {"bot.py": "print('right')", "requirements.txt": "torch"},
    "a script in a later language": {"bot.py": "print('right')", "main.rb": "puts 1"},
    "a tool's __main__": {"bot.py": "print('right')", "train/__main__.py": "import bot\nprint(1)"},
}
OTHERS = {
    "node's main": {"package.json": '{"main": "lib/ace"}', "lib/ace.js": DEEP},
    "node's main is missing": {"package.json": '{"main": "gone.js"}', "bot.js": DEEP},
    "node's main is a library": {"package.json": '{"main": "a.js"}', "a.js": "", "bot.js": DEEP},
    "compiled typescript": {"src/index.ts": "broken(", "dist/index.js": DEEP},
    "typescript": {
        "package.json": '{"main": "dist/ace.js"}',
        "src/ace.ts": "import { word } from './words';\nconsole.log(word);",
        "src/words.ts": "export const word: string = 'right';",
    },
    "cmake": {
        "CMakeLists.txt": "project(ace)\nadd_subdirectory(core)\nset(ALL app/play.c)\n"
        "add_executable(${PROJECT_NAME} ${ALL})\ntarget_link_libraries(ace PRIVATE core)",
        "core/CMakeLists.txt": "file(GLOB ALL *.c)\nadd_library(core ${ALL})\n"
        'target_compile_definitions(core PUBLIC WORD="right")',
        "core/word.c": "const char *word(void) { return WORD; }",
        "app/play.c": C_MAIN,
        "old/word.c": "broken",
    },
    "cmake that needs more": {
        "CMakeLists.txt": "add_executable(ace main.c ${GENERATED})",
        "main.c": C_MAIN,
        "test_word.c": C_WORD,
    },
    "c tests and angle brackets": {
        "main.c": C_MAIN,
        "word.c": "#include <ace/word.h>",
        "lib/ace/word.h": C_WORD,
        "word_test.c": "#include <check.h>",
    },
    "cargo with a library, a path crate and a vendored one": {
        "Cargo.toml": CARGO + '[dependencies]\nnear = { path = "near" }\nfar = "1"',
        "Cargo.lock": "version = 99",
        "src/main.rs": 'fn main() { println!("{}", my_bot::WORD); }',
        "src/lib.rs": "pub use near::WORD;",
        "near/Cargo.toml": CARGO.replace("my-bot", "near") + '[dependencies]\nfar = "1"',
        "near/src/lib.rs": "pub use far::WORD;",
        "vendor/far/Cargo.toml": CARGO.replace("my-bot", "far"),
        "vendor/far/src/lib.rs": RUST_WORD,
    },
    "cargo with a crate that was vendored from git": {
        "Cargo.toml": CARGO + '[dependencies]\nfar = { git = "file:///far", branch = "a" }',
        "Cargo.lock": 'version = 4\n[[package]]\nname = "far"\nversion = "1.0.0"\n'
        f'source = "git+file:///far?branch=a#{"1" * 40}"\n'
        '[[package]]\nname = "my-bot"\nversion = "1.0.0"\ndependencies = ["far"]',
        "src/main.rs": 'fn main() { println!("{}", far::WORD); }',
        "vendor/far/Cargo.toml": CARGO.replace("my-bot", "far"),
        "vendor/far/src/lib.rs": RUST_WORD,
    },
    "cargo of the newest edition, with an unused dependency": {
        "Cargo.toml": CARGO.replace("2021", "2024")
        + '[dependencies]\nrand = "0.8"\nnear = { path = "near" }',
        "src/main.rs": 'fn main() { println!("{}", my_bot::WORD); }',
        "src/lib.rs": "pub use near::WORD;",
        "near/Cargo.toml": CARGO.replace("my-bot", "near"),
        "near/src/lib.rs": RUST_WORD,
    },
    "a broken Cargo.toml": {"Cargo.toml": "[", "main.rs": 'fn main() { println!("right"); }'},
    "go's cmd, from a newer Go": {
        "go.mod": "module ace\r\n\r\ngo 1.99.2\r\n\r\ntoolchain go1.99.3\r\n",
        "cmd/ace/main.go": 'package main\nfunc main() { println("right") }',
    },
    "java's sole main, with resources": {
        "pom.xml": "",
        "src/main/java/Player.java": JAVA.replace(
            '"right"', 'new java.util.Scanner(Player.class.getResourceAsStream("/word")).next()'
        ),
        "src/main/resources/word": "right",
        "src/test/java/Check.java": "class Check { static void main(String[] a) { broken } }",
    },
    "ruby recurses": {"bot.rb": "def down(n) = n == 0 ? 'right' : down(n - 1)\nputs down(50000)"},
}


@pytest.mark.parametrize("name", [*PYTHON, *(pytest.param(n, marks=toolchains) for n in OTHERS)])
def test_a_project_plays_as_it_is_laid_out(tmp_path, name):
    assert output_of(build(tmp_path, (PYTHON | OTHERS)[name])) == "right"


@toolchains
def test_a_runnable_jar_is_a_bot(tmp_path):
    classes = build(tmp_path, {"Player.java": JAVA}).files / ".build"
    with zipfile.ZipFile(tmp_path / "ace.jar", "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Main-Class: Player\n")
        jar.write(classes / "Player.class", "Player.class")
    assert output_of(build_program(tmp_path / "ace.jar", tmp_path / "jar")) == "right"


@toolchains
@pytest.mark.parametrize(("name", "main"), [("Ace", "Ace"), ("my-bot (1)", "CompactBot")])
def test_a_compact_java_file_starts_under_a_name_that_a_class_can_have(tmp_path, name, main):
    (tmp_path / f"{name}.java").write_text("record Plan(int call) {}\nvoid main() {}")
    java = LANGUAGES["java"]
    project = Project(tmp_path, PurePosixPath(f"{name}.java"), java, toolchain_of(java), False)
    (recipe,) = recipes_for(project)
    assert (recipe.build[-1], recipe.start[-1]) == (f"./{main}.java", main)


def test_an_executable_plays_only_when_it_is_declared_and_fits_the_machine(tmp_path):
    (tmp_path / "upload").mkdir()
    program = shutil.copyfile("/bin/pwd", tmp_path / "upload" / "ace")
    with pytest.raises(UploadError, match='language = "executable"'):
        build(tmp_path, {})
    assert output_of(build(tmp_path, {"bot.toml": 'language = "executable"'})).endswith("/bot")
    content = program.read_bytes()
    program.write_bytes(content[:18] + b"\xf3\0" + content[20:])
    with pytest.raises(UploadError, match="built for riscv64"):
        build_program(tmp_path / "upload", tmp_path / "other")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_source_in_utf16_plays(tmp_path, encoding):
    (tmp_path / "bot.py").write_bytes("\ufeffprint('तास')\r\n".encode(encoding))
    assert output_of(build_program(tmp_path / "bot.py", tmp_path / "built")) == "तास"


def test_another_encoding_is_refused_by_name_unless_python_is_told_of_it(tmp_path):
    (tmp_path / "bot.py").write_bytes(b"print('\xe9')")
    with pytest.raises(UploadError, match=r"'bot\.py' is not UTF-8 text\. Save it as UTF-8"):
        build_program(tmp_path / "bot.py", tmp_path / "built")
    (tmp_path / "bot.py").write_bytes(b"# coding: cp1252\nprint('\xe9')")
    assert output_of(build_program(tmp_path / "bot.py", tmp_path / "built")) == "é"


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({"Main.kt": ""}, r"'Main\.kt' is in Kotlin.*runnable \.jar"),
        ({"ace.go": "", "deck.go": ""}, r"'main\.go'.*entry = \"ace\.go\""),
        (
            {"src/bot.py": "import yaml_of_mine", "requirements.txt": "x"},
            "pip install --target src -r requirements.txt",
        ),
        pytest.param(
            {"Cargo.toml": CARGO + '[dependencies]\nrand = "1"', "main.rs": "use rand::random;"},
            "cargo vendor",
            marks=toolchains,
        ),
        pytest.param(
            {"go.mod": "module ace\ngo 1.99.2", "main.go": "package main\nfunc main() { soon() }"},
            "go.mod asks for a newer Go",
            marks=toolchains,
        ),
    ],
)
def test_a_refusal_names_the_cure(tmp_path, files, advice):
    with pytest.raises(UploadError, match=advice):
        build(tmp_path, files)


@toolchains
def test_an_unchanged_bot_is_not_built_again(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    runs, run_build = [], building.run_build
    monkeypatch.setattr(building, "run_build", lambda *a: runs.append(run_build(*a)))
    for number, word in enumerate(["right", "right", "other"]):
        (tmp_path / "bot.c").write_text(C_MAIN + C_WORD.replace('"right"', json.dumps(word)))
        program = build_program(tmp_path / "bot.c", tmp_path / str(number), reuse=True)
        assert output_of(program) == word
    assert len(runs) == 2


@toolchains
def test_the_c_files_of_a_cpp_bot_get_no_cpp_standard(tmp_path, monkeypatch):
    strict = tmp_path / "g++"  # As clang is.
    strict.write_text(
        '#!/bin/sh\ncase "$*" in *gnu++*"-x c "*) exit 1;; esac\nexec /usr/bin/g++ "$@"\n'
    )
    strict.chmod(0o755)
    monkeypatch.setenv("CALLBREAK_BOT_CPP", str(strict))
    (tmp_path / "upload").mkdir()
    (tmp_path / "upload/word.c").write_text(C_WORD)
    (tmp_path / "upload/bot.cpp").write_text(f'extern "C" {{\n{C_MAIN}}}')
    program = build_program(tmp_path / "upload", tmp_path / "built", sandboxed=False)
    assert subprocess.check_output([program.files / program.arguments[0]]) == b"right\n"


@toolchains
def test_gos_library_is_built_once_and_no_upload_adds_to_it(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(building, "_GO_WITH_NO_LIBRARY", (1,))
    monkeypatch.setattr(building, "_GO_PACKAGES", ["unicode/utf8"])
    kept = []
    for word in ("one", "two"):
        files = {"main.go": f'package main\nfunc main() {{ println("{word}") }}'}
        assert output_of(build(tmp_path / word, files)) == word
        kept.append({path: path.stat().st_mtime_ns for path in tmp_path.glob("cache/*/go/**/*")})
    assert kept[0]
    assert kept[0] == kept[1]
