"""What the arena makes of the sandbox's errors and of its builds."""

import json

import pytest

from callbreak_arena.authoring.starters import starter_files, starter_zip
from callbreak_arena.errors import InputError
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.referee.bots import build_bot, inspect_bot, open_bot, unpack_bot
from callbreak_cli.remote.packing import pack


@pytest.mark.parametrize(
    "use",
    [
        lambda path, into: inspect_bot(path),
        unpack_bot,
        pack,
        lambda path, into: build_bot("b", path, into),
    ],
)
@pytest.mark.parametrize("name", ["bot.py", "bot.zip", "."])
def test_an_upload_that_the_sandbox_refuses_is_an_input_error(tmp_path, use, name):
    upload = tmp_path / "upload"
    upload.mkdir()
    (upload / "bot.py").touch()
    (upload / "bot.zip").touch()
    (upload / "link").symlink_to("bot.py" if name != "." else "nowhere")
    with pytest.raises(InputError, match=r"is empty|'link'"):
        use(upload / name, tmp_path / "into")


@pytest.mark.parametrize("use", [starter_files, starter_zip])
def test_a_starter_in_an_unknown_language_is_an_input_error(use):
    with pytest.raises(InputError, match="no language 'cobol'"):
        use("cobol")


def test_a_build_that_release_0_1_left_on_disk_opens_with_its_protocol(tmp_path):
    manifest = {"language": "python", "arguments": ["app.py"], "protocol": "smartbots"}
    (tmp_path / "program.json").write_text(json.dumps(manifest))
    command = open_bot("old", tmp_path).launch(Limits()).command
    assert "../library/smartbots_adapter.py" in command
    assert command[-1] == "app.py"
