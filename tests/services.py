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


# A socket for each port that has been given out, whose name other processes cannot then take.
_claims = []


def free_port():
    """Below the range that the kernel hands out, so it stays free while its server restarts."""
    start = 20_000 + int.from_bytes(os.urandom(2)) % 12_000
    for port in range(start, start + 500):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            _claims.append(socket.create_server(f"\0callbreak-port-{port}", family=socket.AF_UNIX))
            return port
    raise AssertionError("no port is free")


class Service:
    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()


def certify(folder, host="127.0.0.1"):
    """Makes a certificate that is its own authority. Returns its file and its key's."""
    certificate, key = Path(folder, f"{host}.pem"), Path(folder, f"{host}.key")
    command = ["openssl", "req", "-x509", "-nodes", "-newkey", "ec", "-subj", "/CN=tests"]
    command += ["-pkeyopt", "ec_paramgen_curve:prime256v1", "-addext", f"subjectAltName=IP:{host}"]
    subprocess.run([*command, "-out", certificate, "-keyout", key], check=True, capture_output=True)
    return certificate, key


def postgres_answers(url):
    with suppress(psycopg.OperationalError), psycopg.connect(url):
        return True
    return False


class Postgres(Service):
    def __init__(self, *options, tls=False):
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
        if tls:
            certificate, key = certify(self.folder)
            os.chown(key, Path(self.folder).stat().st_uid, -1)
            self.options += ("-l", f"--ssl_cert_file={certificate}", f"--ssl_key_file={key}")

    def start(self):
        options = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", *self.options]
        command = [self.programs / "postgres", *options]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self.run_as)
        wait_for(lambda: postgres_answers(self.url))

    def stop(self):
        self.process.send_signal(signal.SIGQUIT)  # As in a crash: it recovers when it next starts.
        self.process.wait()

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)


class PgBouncer(Service):
    """It gives each transaction a different session where it can, which is the hardest case."""

    def __init__(self, postgres):
        self.postgres, self.port = postgres, free_port()
        self.url = postgres.url.replace(f":{postgres.port}/", f":{self.port}/")

    def start(self):
        Path(self.postgres.folder, "users").write_text(f'"callbreak" "{PASSWORD}"\n')
        Path(self.postgres.folder, "pgbouncer.ini").write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={self.postgres.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_file = users\npool_mode = transaction\nserver_round_robin = 1\n"
        )
        command = ["/usr/sbin/pgbouncer", "--quiet", "pgbouncer.ini"]
        self.process = subprocess.Popen(command, **self.postgres.run_as)
        wait_for(lambda: postgres_answers(self.url))

    def stop(self):
        self.process.kill()
        self.process.wait()


class Redis(Service):
    def __init__(self, certificate=None, key=None):
        """With a certificate, it speaks only TLS."""
        self.port = free_port()
        self.url = f"{'rediss' if certificate else 'redis'}://:{PASSWORD}@127.0.0.1:{self.port}/0"
        self.listening, self.unverified = ["--port", str(self.port)], {}
        if certificate:
            self.listening = ["--port", "0", "--tls-port", str(self.port)]
            self.listening += ["--tls-cert-file", certificate, "--tls-key-file", key]
            self.listening += ["--tls-auth-clients", "no"]
            self.unverified = {"ssl_cert_reqs": "none", "ssl_check_hostname": False}

    def client(self):
        return redis.from_url(self.url, **self.unverified)

    def start(self):
        options = ["--bind", "127.0.0.1", *self.listening, "--requirepass", PASSWORD]
        command = ["redis-server", *options, "--save", ""]
        self.process = subprocess.Popen(command, cwd="/", stdout=subprocess.DEVNULL)
        wait_for(self._answers)

    def _answers(self):
        with suppress(redis.ConnectionError):
            return self.client().ping()

    def stop(self):
        self.process.kill()
        self.process.wait()


class S3(Service):
    """Its objects are in this process's memory, so they outlast a stop.

    Like several stores that are not Amazon's, it refuses the newer checksums.
    """

    def __init__(self):
        self.port, self.cuts_downloads_short = free_port(), False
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
        self.moto, self.server._server.app = self.server._server.app, self._answer
        bucket = f"http://127.0.0.1:{self.port}/arena-{self.port}"
        httpx.put(bucket, timeout=60, trust_env=False).raise_for_status()

    def _answer(self, request, respond):
        if any("AMZ" in name and "CHECKSUM" in name for name in request):
            respond("501 Not Implemented", [("Content-Length", "0")])
            return []
        body = b"".join(self.moto(request, respond))
        cut = self.cuts_downloads_short and request["REQUEST_METHOD"] == "GET"
        return [body[:-1] if cut else body]

    def stop(self):
        self.server.stop()
        self.server._server.server_close()


if __name__ == "__main__":
    with Postgres("-c", "fsync=off") as postgres:
        variables = {**os.environ, "CALLBREAK_TEST_DATABASE_URL": postgres.url}
        sys.exit(subprocess.run(sys.argv[1:], env=variables).returncode)
