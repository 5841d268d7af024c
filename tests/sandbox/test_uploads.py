import contextlib
import gzip
import io
import os
import random
import tarfile
import zipfile

import pytest

from callbreak_sandbox.errors import UploadError
from callbreak_sandbox.uploads import (
    MAX_PACKED_BYTES,
    InspectedUpload,
    inspect_upload,
    unpack_upload,
)

CODE = b"print(1)\n"
MB = 1024 * 1024


def write_folder(path, files):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)
    return path


def write_zip(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def write_tar(path, files):
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        for name, content in files.items():
            info = name if isinstance(name, tarfile.TarInfo) else tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return path


PACKERS = {"my bot": write_folder, "b.ZIP": write_zip, "b.tar.gz": write_tar, "b.tgz": write_tar}


def unpacked(path, into):
    source = unpack_upload(path, into)
    assert inspect_upload(path) == source
    return source.entry, sorted(str(p.relative_to(into)) for p in into.rglob("*") if p.is_file())


def refusal(path):
    with pytest.raises(UploadError) as caught:
        inspect_upload(path)
    assert str(path.parent) not in str(caught.value)
    return str(caught.value)


LITTER = ["__MACOSX/w/._bot.py", ".DS_Store", "w/.git/HEAD", "w/__pycache__/bot.pyc", "w/._main.py"]


@pytest.mark.parametrize("packing", PACKERS)
@pytest.mark.parametrize(
    ("names", "entry", "kept"),
    [
        (["Main.PY", "data/w.bin"], "Main.PY", None),
        (["src/bot.py", "notes.txt"], "src/bot.py", None),
        (["src/main.py"], "src/main.py", None),
        (["pom.xml", "src/main/java/np/Bot.java"], "src/main/java/np/Bot.java", None),
        (["src/main.py", "src/search/bot.py"], "src/main.py", None),
        (["bot/__init__.py", "bot/main.py", "main.py"], "main.py", None),
        (["index.js", "main.css", "bot.txt"], "index.js", None),
        (["a/b/bot.py", "a/b/x.py"], "bot.py", ["bot.py", "x.py"]),
        (["bot/main.py", "README.md"], "main.py", ["main.py"]),
        (["my bot/src/bot.py", "Report.PDF"], "src/bot.py", ["src/bot.py"]),
        (["src/main/java/Bot.java", "report.pdf"], "src/main/java/Bot.java", None),
        (["w/bot.py", *LITTER], "bot.py", ["bot.py"]),
        (["मेरो बोट/bot.py", "मेरो बोट/तास 1.txt"], "bot.py", ["bot.py", "तास 1.txt"]),
    ],
)
def test_uploads_as_people_make_them_just_work(tmp_path, packing, names, entry, kept):
    path = PACKERS[packing](tmp_path / packing, dict.fromkeys(names, CODE))
    assert unpacked(path, tmp_path / "out") == (entry, sorted(kept or names))


def test_a_single_file_is_its_own_entry_point(tmp_path):
    (tmp_path / "मेरो खेलाडी.CPP").write_bytes(CODE)
    assert inspect_upload(tmp_path / "मेरो खेलाडी.CPP") == InspectedUpload(
        "cpp", "मेरो खेलाडी.CPP", "stdio"
    )


def test_backslashes_from_windows_are_folders(tmp_path):
    path = write_zip(tmp_path / "b.zip", {"w\\": b"", "w\\bot.py": CODE, "w\\lib\\x.py": CODE})
    assert unpacked(path, tmp_path / "out") == ("bot.py", ["bot.py", "lib/x.py"])


def test_utf8_names_are_read_though_the_zip_does_not_flag_them(tmp_path):
    name = "तास.txt".encode()
    path = write_zip(tmp_path / "b.zip", {"bot.py": CODE, "x" * len(name): b""})
    path.write_bytes(path.read_bytes().replace(b"x" * len(name), name))
    assert unpacked(path, tmp_path / "out")[1] == ["bot.py", "तास.txt"]


def test_a_byte_order_mark_goes_from_source_and_stays_in_data(tmp_path):
    marked = b"\xef\xbb\xbfclass Bot {}\r\n"
    unpack_upload(write_zip(tmp_path / "b.zip", {"Bot.java": marked, "w": marked}), tmp_path / "o")
    assert (tmp_path / "o" / "Bot.java").read_bytes() == b"class Bot {}\r\n"
    assert (tmp_path / "o" / "w").read_bytes() == marked


@pytest.mark.parametrize(
    ("settings", "source"),
    [
        ('entry = "lib/player.py"', ("python", "lib/player.py")),
        (
            "\ufeff\r\nEntry = '.\\LIB\\Player.py'\r\nPROTOCOL = 'STDIO'\r\n",
            ("python", "lib/player.py"),
        ),
        ('entry = "run"\nlanguage = "C++"', ("cpp", "run")),
        ('language = "javascript"', ("javascript", "index.js")),
    ],
)
def test_bot_toml_settles_the_entry_and_the_language(tmp_path, settings, source):
    files = dict.fromkeys(["w/bot.py", "w/index.js", "w/run", "w/lib/player.py"], CODE)
    path = write_zip(tmp_path / "b.zip", {**files, "w/Bot.toml": settings.encode()})
    assert inspect_upload(path) == InspectedUpload(*source, "stdio")


def test_of_two_compiled_candidates_the_one_with_a_main_function_starts(tmp_path):
    files = {"bot.c": b"int call(void) { return 1; }", "main.c": b"int main(void) {}"}
    assert inspect_upload(write_zip(tmp_path / "b.zip", files)).entry == "main.c"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"bot.py": CODE, "src/main.py": CODE}, "'bot.py' and 'src/main.py'"),
        ({"x": CODE, "src/a/bot.py": CODE, "src/b/bot.py": CODE}, "'src/a/bot.py' and 'src/b/"),
        ({"bot.toml": rb'entry = "src\player.py"'}, "Write a path with /"),
        ({"bot.toml": rb'entry = "src\bot.py"', "src/bot.py": CODE}, "Write a path with /"),
        ({"player.py": CODE}, "no entry point. It holds 'player.py'"),
        ({".DS_Store": b"x"}, "holds no files"),
        ({"bot.toml": b"entry = 'gone.py'"}, "'gone.py', but there is no such file"),
        ({"bot.toml": b"entry = '../bot.py'", "bot.py": CODE}, "no such file"),
        (
            {"bot.toml": b"entry = 'a.php'", "a.php": CODE},
            "'a.php' is in PHP, which is no language",
        ),
        ({"bot.toml": b"language = 'cobol'"}, "no language 'cobol'"),
        ({"bot.toml": b"protocol = 'udp'", "bot.py": CODE}, "protocol 'udp'"),
        ({"bot.toml": b"entri = 'bot.py'"}, "unknown key 'entri'"),
        ({"bot.toml": b"entry = 3"}, "entry must be text"),
        ({"bot.toml": b"entry = bot.py"}, "not valid TOML"),
        ({"bot.toml": b"a = " + b"[" * 9000}, "not valid TOML"),
        ({"bot.toml": b"entry = 'bot.py'" + b" # \xe9"}, "not UTF-8"),
        ({"bot.toml": b" " * 20_000}, "larger than 16 KiB"),
        ({"bot.py": CODE, "../escaped": CODE}, "'../escaped' is a path that leads out"),
        ({"bot.py": CODE, "a\\..\\..\\escaped": CODE}, "leads out"),
        ({"bot.py": CODE, "/escaped": CODE}, "leads out"),
        ({"bot.py": CODE, "C:\\escaped": CODE}, "leads out"),
        ({"bot.py": CODE, "./bot.py": CODE}, "'bot.py' is in the upload twice"),
        ({"bot.py": CODE, "bot.py/x": CODE}, "both a file and a folder"),
        ({"bot.py": CODE, "a\x1b[2J": CODE}, "cannot be in a name"),
        ({"bot.py": CODE, "a/" * 40 + "b": CODE}, "nested more than 32"),
        ({f"{number}/" * 30 + "x": b"" for number in range(200)}, "5,000 folders"),
        ({"bot.py": CODE, "त" * 100: CODE}, "too long"),
    ],
)
@pytest.mark.parametrize("packing", ["b.ZIP", "b.tgz"])
def test_what_cannot_be_used_is_refused_by_name_with_nothing_written(
    tmp_path, packing, files, cause
):
    path = PACKERS[packing](tmp_path / packing, files)
    assert cause in refusal(path)
    with pytest.raises(UploadError):
        unpack_upload(path, tmp_path / "deep" / "out")
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE])
def test_a_tar_may_hold_only_ordinary_files(tmp_path, kind):
    odd = tarfile.TarInfo("odd")
    odd.type, odd.linkname = kind, "bot.py"
    assert "'odd' is" in refusal(write_tar(tmp_path / "b.tgz", {"bot.py": CODE, odd: b""}))


def test_links_in_zips_and_folders_are_refused_unless_they_are_litter(tmp_path):
    link = zipfile.ZipInfo("odd")
    link.external_attr = 0o120777 << 16
    assert "'odd' is a link" in refusal(write_zip(tmp_path / "b.zip", {"bot.py": CODE, link: b"x"}))
    folder = write_folder(tmp_path / "bot", {"bot.py": CODE, ".venv/bin/activate": b""})
    (folder / ".venv" / "bin" / "python").symlink_to(folder / "bot.py")
    assert inspect_upload(folder).entry == "bot.py"
    (folder / "odd").symlink_to(tmp_path)
    assert "'odd' is a link" in refusal(folder)


def test_what_is_missing_empty_or_no_file_is_refused(tmp_path):
    (tmp_path / "empty.py").touch()
    (tmp_path / "bot.rar").write_bytes(b"Rar!")
    os.mkfifo(tmp_path / "pipe.py")
    assert "No such file" in refusal(tmp_path / "gone.py")
    assert "is empty" in refusal(tmp_path / "empty.py")
    assert "'bot.rar' is in no language" in refusal(tmp_path / "bot.rar")
    assert "neither a file nor a folder" in refusal(tmp_path / "pipe.py")


def patch_directory(path, offset, replacement):
    packed = bytearray(path.read_bytes())
    start = packed.rindex(b"PK\x01\x02") + offset
    packed[start : start + len(replacement)] = replacement
    path.write_bytes(packed)
    return path


def test_encrypted_zips_and_those_that_inflate_without_bound_are_refused(tmp_path):
    path = patch_directory(write_zip(tmp_path / "b.zip", {"bot.py": CODE}), 8, b"\x01")
    assert "'bot.py' is encrypted" in refusal(path)
    assert "unusual method" in refusal(write_zip(path, {"bot.py": CODE}, zipfile.ZIP_BZIP2))


@pytest.mark.parametrize(("size", "cause"), [(251 * MB, "limit of 250 MB"), (10, "is broken")])
def test_a_zip_is_held_to_the_sizes_that_it_states(tmp_path, size, cause):
    path = write_zip(tmp_path / "b.zip", {"bot.py": CODE, "weights": bytes(MB)})
    assert cause in refusal(patch_directory(path, 24, size.to_bytes(4, "little")))


def test_the_limits_on_size_and_files_are_exact(tmp_path):
    with (tmp_path / "big.zip").open("wb") as file:
        file.truncate(MAX_PACKED_BYTES + 1)
    assert "limit of 50 MB" in refusal(tmp_path / "big.zip")
    files = {"bot.py": CODE, ".git/HEAD": b""} | {str(number): b"" for number in range(4999)}
    assert (
        inspect_upload(write_zip(tmp_path / "b.zip", files, zipfile.ZIP_STORED)).entry == "bot.py"
    )
    files["one more"] = b""
    assert "5,000 files" in refusal(write_zip(tmp_path / "b.zip", files, zipfile.ZIP_STORED))


@pytest.mark.parametrize(
    ("name", "kind", "cause"),
    [
        ("weights", tarfile.REGTYPE, "limit of 250 MB"),
        (".git/pack", tarfile.REGTYPE, "limit of 250 MB"),
        ("header", tarfile.XHDTYPE, "too long"),
    ],
)
def test_a_tar_bomb_is_refused_on_its_header(tmp_path, name, kind, cause):
    info = tarfile.TarInfo(name)
    info.size, info.type = 4000 * MB, kind
    (tmp_path / "b.tgz").write_bytes(gzip.compress(info.tobuf(tarfile.GNU_FORMAT) + bytes(MB)))
    assert cause in refusal(tmp_path / "b.tgz")


@pytest.mark.parametrize("packing", ["b.ZIP", "b.tgz"])
def test_a_damaged_archive_is_refused_or_read_right(tmp_path, packing):
    dice = random.Random(1)
    weights = dice.randbytes(300)
    path = PACKERS[packing](tmp_path / packing, {"bot.py": CODE, "weights": weights})
    whole = path.read_bytes()
    for end in range(1, len(whole) - 1, 23):
        path.write_bytes(whole[:end])
        assert refusal(path)
    for place in range(len(whole)):
        path.write_bytes(
            whole[:place] + bytes([whole[place] ^ 1 << dice.randrange(8)]) + whole[place + 1 :]
        )
        with contextlib.suppress(UploadError):
            unpack_upload(path, tmp_path / "out")
            assert (tmp_path / "out" / "bot.py").read_bytes() == CODE
            assert (tmp_path / "out" / "weights").read_bytes() == weights


@pytest.mark.parametrize("sign", ["env/pyvenv.cfg", "target/CACHEDIR.TAG", "out/CMakeCache.txt"])
def test_an_environment_or_cache_in_a_folder_is_litter_whatever_its_name(tmp_path, sign):
    folder = write_folder(tmp_path / "mine", {"bot.py": CODE, sign: b""})
    (folder / sign).with_name("python").symlink_to(folder / "bot.py")
    assert unpacked(folder, tmp_path / "out") == ("bot.py", ["bot.py"])
    (folder / "CMakeCache.txt").touch()  # This one does not make the project itself litter.
    with tarfile.open(tmp_path / "b.tgz", "w:gz") as archive:
        archive.add(folder, "mine")
    assert unpacked(tmp_path / "b.tgz", tmp_path / "tar")[1] == ["CMakeCache.txt", "bot.py"]


def test_an_archive_keeps_an_environment_that_does_no_harm(tmp_path):
    names = ["bot.py", "env/lib/plan.py", "env/pyvenv.cfg"]
    path = write_zip(tmp_path / "b.zip", dict.fromkeys(names, CODE))
    assert unpacked(path, tmp_path / "out") == ("bot.py", names)


def test_too_many_files_are_traced_to_their_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("callbreak_sandbox.uploads.archives.MAX_FILES", 4)
    names = ["a/bot.js", *(f"a/node_modules/{n}/index.js" for n in range(4))]
    said = refusal(write_zip(tmp_path / "b.zip", dict.fromkeys(names, CODE)))
    assert "Many are in 'a/node_modules'" in said
    assert said.endswith("npm prune --omit=dev")
