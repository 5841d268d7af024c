"""The web server."""

from gunicorn.app.base import BaseApplication

from callbreak_platform.hosting.wsgi import application

THREADS = 16


def run_web_server(bind: str, processes: int) -> None:
    options = {
        "bind": bind,
        "workers": processes,
        "worker_class": "gthread",
        "threads": THREADS,
        "graceful_timeout": 3,
        "loglevel": "warning",
        "control_socket_disable": True,
    }

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for key, value in options.items():
                self.cfg.set(key, value)

        def load(self) -> object:
            return application

    Server().run()
