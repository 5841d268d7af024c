from pathlib import Path

import pytest

from callbreak_sandbox.languages import installed_languages
from tests.cli.command_line import callbreak

SHELL = '[shell]\ntitle = "Shell"\nsuffixes = [".sh"]\nrun = ["bash", "{entry}"]\n'
BOT = r"""while read -r line; do
  first=${line#*\"legal\":[}; first=${first%%[],]*}
  case $line in
    *'"type":"start"'*) echo '{"ready": true}';;
    *'"type":"call"'*) echo "{\"call\": $first}";;
    *'"type":"play"'*) echo "{\"card\": $first}";;
  esac
done
"""


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CALLBREAK_LANGUAGES", str(tmp_path / "languages.toml"))
    return tmp_path / "languages.toml"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_added_language_has_a_starter_that_plays_and_workers_offer_it(table, encoding):
    table.write_text(SHELL + 'starter = "first"\n', encoding=encoding, newline="\r\n")
    Path("first").mkdir()
    Path("first/bot.sh").write_text(BOT)
    assert callbreak("new", "mine", "--language", "shell").exit_code == 0
    result = callbreak("match", "mine", *["house:random"] * 3)
    assert (result.exit_code, "Fault" in result.stdout) == (0, False)
    assert installed_languages()[-1].key == "shell"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("title", "titel", "shell.titel is unknown"),
        ('title = "Shell"', "", "shell.title is missing"),
        ('[".sh"]', '".sh"', "shell.suffixes must be a list"),
        (".sh", "sh", "shell.suffixes must each be a dot"),
        (".sh", ".PY", "shell.suffixes has .py, which Python has"),
        ("{entry}", "{file}", "shell.run cannot have {file}"),
        ("shell", "s" * 21, "at most 20"),
        ("shell", "python", "python is built in"),
        ("[shell]", "[shell", "not valid TOML"),
    ],
)
def test_a_wrong_entry_is_refused_with_its_key(table, old, new, words):
    table.write_text(SHELL.replace(old, new))
    result = callbreak("new", "mine")
    assert result.exit_code == 2
    assert words in result.stderr
    assert "CALLBREAK_LANGUAGES" in result.stderr
