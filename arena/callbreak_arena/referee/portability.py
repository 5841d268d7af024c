"""Finds the calls in a bot's source that work less well in the Landlock sandbox."""

import re
from pathlib import Path

from callbreak_sandbox.errors import quoted
from callbreak_sandbox.languages import LANGUAGES
from callbreak_sandbox.languages.text import as_text, head
from callbreak_sandbox.programs import Program

_NO_SERVER = (
    "{file} uses {call}, which fails in the Landlock sandbox, because it needs a socket. "
    'Use multiprocessing.Pool, Queue or Array, with the start method "fork".'
)
_NO_LOAD = (
    "{file} uses {call}, which does not change in the Landlock sandbox. "
    "To know how much time the bot has used, call {instead}."
)
_LATE_TIME = (
    "{file} uses {call}. In the Landlock sandbox it is up to 10 ms old, and it is -1 until the "
    "thread has run for 10 ms. Use ThreadMXBean.getCurrentThreadCpuTime(), which is exact."
)
# For each language: the call, what to say of it, and what to use in its place.
_CALLS = {
    "python": [
        (r"\b(?:multiprocessing|mp)\.Manager\b|\bforkserver\b", _NO_SERVER, ""),
        (r"\bpsutil\.cpu_(?:percent|times)\b", _NO_LOAD, "time.process_time()"),
    ],
    "java": [
        (r"\bget(?:Current)?ThreadUserTime\b", _LATE_TIME, ""),
        (r"\bget(?:Process|System)?CpuLoad\b", _NO_LOAD, "getProcessCpuTime()"),
    ],
}


def landlock_warnings(program: Program) -> list[str]:
    """One for each kind of call, with the first file that has it and what to use in its place."""
    calls, warnings = list(_CALLS.get(program.language, [])), []
    if not (calls and isinstance(program.files, Path)):
        return []
    suffixes = LANGUAGES[program.language].suffixes
    for path in _own_files(program.files):
        text = as_text(head(path)) if path.suffix.lower() in suffixes else ""
        for pattern, sentence, instead in list(calls):
            if found := re.search(pattern, text):
                file = quoted(path.relative_to(program.files).as_posix())
                warnings.append(sentence.format(file=file, call=found[0], instead=instead))
                calls.remove((pattern, sentence, instead))
    return warnings


def _own_files(folder: Path) -> list[Path]:
    """Not those of the libraries that pip has put there, which name calls that they never make."""
    libraries = {
        record.parent.parent / line.partition(",")[0]
        for record in folder.rglob("*.dist-info/RECORD")
        for line in as_text(head(record)).splitlines()
    }
    return sorted(set(folder.rglob("*")) - libraries)
