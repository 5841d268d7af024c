"""Landlock's copy of the toolchains, in a folder of the test's own and with a tiny system."""

import os
import time

import pytest

from callbreak_sandbox.isolation.landlock import mirror
from tests.sandbox.conftest import kinds_here

# Only root can keep a mirror.
pytestmark = pytest.mark.parametrize("_kind", set(kinds_here()) & {"landlock"})
WEEK_AGO = time.time() - 8 * 24 * 3600


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, _kind):
    home = tmp_path / "home"
    places = {"HOME": home, "MIRROR": home / "_" / "_", "SYSTEM": []}
    places |= {"_STAMPS": home / "stamps", "_WIPED": home / "wiped", "_RESTS_PER_LOOK": 0}
    for name, value in places.items():
        monkeypatch.setattr(mirror, name, value)
    yield home
    mirror._prepare.cache_clear()


def toolchain(folder):
    (folder / "package" / "inner").mkdir(parents=True)
    (folder / "package" / "inner" / "module").write_text("old")
    return folder


def show_in_a_new_process(*paths):
    mirror._prepare.cache_clear()
    mirror.show(paths)


def wait_for_a_later_date(than, scratch):
    scratch.touch()
    while scratch.stat().st_ctime_ns <= than:
        scratch.touch()


@pytest.mark.parametrize("keeps_its_date", [False, True])
def test_a_file_that_changes_deep_in_a_package_is_copied_again(tmp_path, keeps_its_date):
    module = toolchain(tmp_path / "tools") / "package" / "inner" / "module"
    mirror.show([tmp_path / "tools"])
    before, copy = module.stat(), mirror._in_mirror(module)
    wait_for_a_later_date(copy.stat().st_ctime_ns, tmp_path / "clock")
    module.write_text("new")
    if keeps_its_date:
        os.utime(module, ns=(before.st_atime_ns, before.st_mtime_ns))
    mirror.show([tmp_path / "tools"])
    assert copy.read_text() == "new"


def test_a_toolchain_that_has_not_been_used_for_a_week_is_removed(tmp_path, home):
    old, used = toolchain(tmp_path / "old"), toolchain(tmp_path / "used")
    for path in (old, used, used / "package"):
        mirror.show([path])
    for stamp in (home / "stamps").iterdir():
        os.utime(stamp, (WEEK_AGO, WEEK_AGO))
    mirror.show([used])
    show_in_a_new_process()
    assert not mirror._in_mirror(old).exists()
    assert mirror._in_mirror(used / "package" / "inner" / "module").exists()


def test_an_upgrade_wipes_every_mark_and_copies_nothing(tmp_path, home):
    tools, other = toolchain(tmp_path / "tools"), toolchain(tmp_path / "other")
    mirror.show([tools, other])
    (home / "_" / "seat").mkdir()
    (home / "_" / "usr").symlink_to("_/usr")
    # As version 0.2.0 left it.
    (home / "wiped").unlink()
    for stamp in (home / "stamps").iterdir():
        stamp.write_text(f'["{mirror._read_stamp(stamp)[0].source}", "0eeab4bf"]')
    reachable = list((home / "_").rglob("*"))
    for path in reachable:
        os.chown(path, -1, -1, follow_symlinks=False)
    before = [path.lstat() for path in reachable]
    last_mark = max(each.st_ctime_ns for each in before)
    wait_for_a_later_date(last_mark, tmp_path / "clock")
    with (mirror._in_mirror(tools) / "package" / "inner" / "module").open() as held:
        show_in_a_new_process(tools)
        assert os.fstat(held.fileno()).st_nlink == 1
    assert [path for path in reachable if path.lstat().st_ctime_ns <= last_mark] == []


def test_a_later_start_changes_nothing_that_programs_can_see(tmp_path, home):
    mirror.show([toolchain(tmp_path / "tools")])
    before = {path: path.lstat().st_ctime_ns for path in (home / "_").rglob("*")}
    wait_for_a_later_date(max(before.values()), tmp_path / "clock")
    show_in_a_new_process(tmp_path / "tools")
    assert {path: path.lstat().st_ctime_ns for path in before} == before
