"""PostgreSQL, Redis and S3, each on a loopback port of its own.

`python -m tests.services COMMAND...` runs a command with CALLBREAK_TEST_DATABASE_URL set.
"""

import logging
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psycopg
import redis

from tests.live_site import wait_for

PASSWORD = "for-the-tests"


def free_port():
    """Below the range that the kernel hands out, so it stays free while its server restarts."""
    start = 20_000 + int.from_bytes(os.urandom(2)) % 12_000
    for port in range(start, start + 500):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("no port is free")


class Service:
    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()


class Postgres(Service):
    def __init__(self, *options):
        programs = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        assert programs, "PostgreSQL is missing: sudo apt-get install postgresql"
        self.programs, self.port, self.options = programs[-1].parent, free_port(), options
        self.url = f"postgres://callbreak:{PASSWORD}@127.0.0.1:{self.port}/postgres"
        self.folder = tempfile.mkdtemp(prefix="callbreak-postgres-", dir="/tmp")
        Path(self.folder, "password").write_text(PASSWORD)
        self.run_as = {"cwd": self.folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL will not run as root.
            shutil.chown(self.folder, "postgres")
            self.run_as |= {"user": "postgres", "group": "postgres"}
        made = ["--username=callbreak", "--pwfile=password", "--auth=password", "--no-sync"]
        made += ["--encoding=UTF8", "--locale=C.UTF-8", "data"]
        subprocess.run([self.programs / "initdb", *made], check=True, **self.run_as)

    def start(self):
        options = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", *self.options]
        command = [self.programs / "postgres", *options]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self.run_as)
        wait_for(self._answers)

    def _answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True
        return False

    def stop(self):
        self.process.send_signal(signal.SIGQUIT)  # As in a crash: it recovers when it next starts.
        self.process.wait()

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)


class Redis(Service):
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--requirepass", PASSWORD]
        command = ["redis-server", *options, "--save", ""]
        self.process = subprocess.Popen(command, cwd="/", stdout=subprocess.DEVNULL)
        wait_for(self._answers)

    def _answers(self):
        with suppress(redis.ConnectionError):
            return redis.from_url(self.url).ping()

    def stop(self):
        self.process.kill()
        self.process.wait()


class S3(Service):
    """Its objects are in this process's memory, so they outlast a stop."""

    def __init__(self):
        self.port = free_port()
        self.variables = {
            "CALLBREAK_S3_BUCKET": f"arena-{self.port}",
            "CALLBREAK_S3_ENDPOINT": f"http://127.0.0.1:{self.port}",
            # With these given, the client looks nowhere else for them.
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": PASSWORD,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def start(self):
        import httpx
        from moto.server import ThreadedMotoServer

        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self.server = ThreadedMotoServer("127.0.0.1", self.port, verbose=False)
        self.server.start()
        bucket = f"http://127.0.0.1:{self.port}/arena-{self.port}"
        httpx.put(bucket, timeout=60, trust_env=False).raise_for_status()

    def stop(self):
        self.server.stop()
        self.server._server.server_close()


if __name__ == "__main__":
    with Postgres("-c", "fsync=off") as postgres:
        variables = {**os.environ, "CALLBREAK_TEST_DATABASE_URL": postgres.url}
        sys.exit(subprocess.run(sys.argv[1:], env=variables).returncode)
