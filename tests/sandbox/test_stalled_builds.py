"""A build that only waits is stopped early, and one that works is not."""

import time

import pytest

from callbreak_sandbox import compiling, programs
from callbreak_sandbox.errors import BuildError

pytestmark = pytest.mark.toolchains


def test_a_build_that_only_waits_is_stopped_and_told_why(tmp_path, monkeypatch):
    monkeypatch.setattr(compiling, "STALL_MS", 1000)
    monkeypatch.setattr(compiling, "BUILD_MS", 30_000)
    (tmp_path / "bot.c").write_text('#include "/dev/stdout"\nint main(void) {}')
    with pytest.raises(BuildError, match="did nothing but wait for 1 s"):
        programs.build_program(tmp_path / "bot.c", tmp_path / "built")
    assert not (tmp_path / "built").exists()


def test_a_build_that_works_outlasts_the_limit_on_waiting(tmp_path, monkeypatch):
    # Each look seems to come 50 ms after the last, as on a host that is many times too busy.
    class SlowHost:
        now = 0.0

        @classmethod
        def monotonic(cls):
            cls.now += 0.05
            time.sleep(0.01)
            return cls.now

    monkeypatch.setattr(compiling, "time", SlowHost)
    monkeypatch.setattr(compiling, "STALL_MS", 3000)
    source = '#include <regex>\nint main() { return std::regex_match("a", std::regex("a")); }'
    (tmp_path / "bot.cpp").write_text(source)
    assert programs.build_program(tmp_path / "bot.cpp", tmp_path / "built").language == "cpp"
    assert SlowHost.now > 3
