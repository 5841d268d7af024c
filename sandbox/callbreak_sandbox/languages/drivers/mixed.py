"""Compiles a C++ program's C files one by one, and then the rest."""

import json
import subprocess
import sys

if __name__ == "__main__":
    as_c, files, link = json.loads(sys.argv[1])
    for command in [*(as_c + each for each in files), link]:
        if status := subprocess.call(command):
            sys.exit(status)
