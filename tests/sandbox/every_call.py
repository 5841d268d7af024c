"""A sandboxed program that makes system calls on the paths that it is sent, and prints marks.

A line of input is JSON: the paths, and each call's number with its lists of arguments.
"""

import ctypes
import json
import os
import sys
import time

libc = ctypes.CDLL(None, use_errno=True)
libc.syscall.restype = ctypes.c_long
HERE, NO_FOLLOW, ALL_FIELDS = -100, 0x100, 0xFFF
WAYS_TO_OPEN = (os.O_PATH | os.O_NOFOLLOW, os.O_RDONLY, os.O_WRONLY, os.O_RDWR)
FIRST_SPARE = 100


def state(path):
    """The time of the last reading, and then all else that can be seen of it."""
    if not os.path.lexists(path):
        return [None]
    found, extended = os.lstat(path), ctypes.create_string_buffer(256)
    assert libc.statx(HERE, os.fsencode(path), NO_FOLLOW, ALL_FIELDS, extended) == 0
    fields = [getattr(found, name) for name in dir(found) if name.startswith("st_")]
    names = os.listxattr(path, follow_symlinks=False)
    attributes = {name: os.getxattr(path, name, follow_symlinks=False) for name in names}
    return found.st_atime_ns, fields, extended.raw, attributes


def opened(path):
    for flags in WAYS_TO_OPEN:
        file = libc.open(os.fsencode(path), flags | os.O_NONBLOCK)
        if file >= 0:
            yield file


def make_calls(path, calls):
    data = ctypes.create_string_buffer(8192)
    vector = (ctypes.c_long * 2)(ctypes.addressof(data), 16)
    words = {"path": os.fsencode(path), "inside": os.fsencode(f"{path}/new"), "here": HERE}
    words |= {"own": b"/tmp/own", "new": b"/tmp/new", "name": b"new", "''": b""}
    words |= {"key": b"user.note", "data": data, "vector": vector, "mode": os.lstat(path).st_mode}
    words |= {"size": os.lstat(path).st_size, "uid": os.getuid(), "spare": FIRST_SPARE}
    words["own_file"] = os.open("/tmp/own", os.O_CREAT | os.O_RDWR)
    for words["file"] in list(opened(path)):
        words["map"] = libc.syscall(*passed(calls["mmap"][0], [0, 4096, 1, 1, words["file"], 0]))
        for name, (number, forms) in calls.items():
            for form in forms:
                arguments = passed(number, [words.get(word, word) for word in form])
                if not name.startswith("exec"):
                    libc.syscall(*arguments)
                elif os.fork():
                    os.wait()
                else:
                    os.closerange(0, 3)  # Or a shell would wait for input.
                    libc.syscall(*arguments)
                    os._exit(0)
                libc.unlink(b"/tmp/new")
        os.chdir("/tmp")
    os.closerange(3, 512)


def passed(number, arguments):
    arguments = [number, *arguments, *[0] * (6 - len(arguments))]
    return [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]


def is_marked(path, calls):
    """Other tests start sandboxes meanwhile, which changes some folders. But not every time."""
    for _ in range(10):
        before = state(path)
        time.sleep(0.011)  # Past one tick of the clock that files are dated by.
        make_calls(path, calls)
        after = state(path)
        if after == before or after[0] != before[0]:
            break
    return after != before


for line in sys.stdin:
    if line.strip():
        paths, calls = json.loads(line)
        print(json.dumps([path for path in paths if is_marked(path, calls)]), "done", sep="\n")
