import zipfile

import pytest

from callbreak_arena.errors import InputError
from callbreak_cli.remote.packing import pack
from tests.uploads import FIRST_LEGAL, zipped

KEPT = [
    "bot.py",
    "tokens.py",
    "data/weights.npy",
    "lib/build/table.txt",
    "node_modules/cards/dist/index.js",
    "node_modules/cards/tokens.json",
]
SECRETS = [".env", ".env.local", "data/prod.env", ".ssh/config", "id_rsa", "deploy.PEM"]
SECRETS += ["secrets/arena.txt", "token.txt", "credentials.json", ".git/config"]
LITTER = ["__pycache__/bot.pyc", "venv/x.py", "target/release/bot.d", "build/x", "dist/x.whl"]
LITTER += ["Bot.class", "bot.o", "logs/seat-0.log", "bot.py~"]
FILES = dict.fromkeys([*KEPT, *SECRETS, *LITTER], FIRST_LEGAL)


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def sent(path, tmp_path):
    return sorted(zipfile.ZipFile(pack(path, tmp_path).path).namelist())


def test_a_folder_goes_without_its_secrets_environments_and_build_output(tmp_path):
    others = {"py311/pyvenv.cfg": b"", "py311/lib/x.py": b"", "player": b"\x7fELF..."}
    folder = write(tmp_path / "mine", FILES | others)
    (folder / "py311" / "python").symlink_to(folder / "player")
    assert sent(folder, tmp_path) == sorted(KEPT)
    assert {".env", "py311", "player"} <= set(pack(folder, tmp_path).left_out)


@pytest.mark.parametrize("wrapper", ["", "mine/", "build/"])
def test_an_archive_is_cleaned_too(tmp_path, wrapper):
    files = FILES | {"py311/pyvenv.cfg": b"", "py311/lib/x.py": b"", "player": b"\x7fELF..."}
    (tmp_path / "mine.zip").write_bytes(zipped({wrapper + name: files[name] for name in files}))
    assert sent(tmp_path / "mine.zip", tmp_path) == sorted(KEPT)


def test_a_build_folder_that_holds_the_entry_point_goes(tmp_path):
    files = {"bot.toml": b'entry = "./dist/x.js"', "dist/x.js": b"1", "dist/.env": b"1"}
    assert sent(write(tmp_path / "mine", files), tmp_path) == ["bot.toml", "dist/x.js"]


def test_a_link_is_refused_rather_than_followed(tmp_path):
    folder = write(tmp_path / "mine", {"bot.py": FIRST_LEGAL})
    (folder / "notes.txt").symlink_to(write(tmp_path, {"private": b"secret"}) / "private")
    with pytest.raises(InputError, match="is a link"):
        pack(folder, tmp_path)


@pytest.mark.parametrize(
    "files",
    [
        {"package.json": b'{"main": "dist/ace.js"}', "dist/ace.js": b"", "src/ace.ts": b""},
        {"src/Main.kt": b"", "build/libs/ace.jar": b"PK"},
        {"bot.toml": b'language = "executable"', "ace": b"\x7fELF..."},
    ],
    ids=["dist", "jar", "executable"],
)
def test_what_the_author_built_is_sent_when_it_is_the_bot(tmp_path, files):
    assert sent(write(tmp_path / "mine", files), tmp_path) == sorted(files)
