"""Runs Go with a cache of its own, whose entries begin as links into a read-only one."""

import os
import shutil
import sys

if __name__ == "__main__":
    shared, *command = sys.argv[1:]
    own = os.path.abspath("../tmp/go-cache")
    # Go rewrites the small files that end in "-a", and never those that hold a package.
    for parent, _, names in os.walk(shared):
        folder = os.path.join(own, os.path.relpath(parent, shared))
        os.makedirs(folder, exist_ok=True)
        for name in names:
            put = os.symlink if name.endswith("-d") else shutil.copyfile
            put(os.path.join(parent, name), os.path.join(folder, name))
    # Not every sandbox has a /proc in which Go could find its own place.
    root = os.path.dirname(os.path.dirname(command[0]))
    os.execve(command[0], command, {**os.environ, "GOCACHE": own, "GOROOT": root})
