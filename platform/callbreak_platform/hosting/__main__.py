"""Runs one part of a site. `serve` starts each of its parts through here."""

import sys

from callbreak_platform.startup import start_django

if __name__ == "__main__":
    start_django()
    match sys.argv[1:]:
        case ["web", host, port]:
            from callbreak_platform.hosting.webserver import run_web_server

            run_web_server(host, int(port), processes=2)
        case ["worker", name, slots]:
            from callbreak_platform.work.worker import run_worker

            run_worker(name, int(slots))
        case ["tables", name]:
            from callbreak_platform.work.run_slots import start_run_slots
            from callbreak_platform.work.table_host import run_table_host

            start_run_slots(name)
            run_table_host(name)
        case ["scheduler"]:
            from callbreak_platform.work.scheduler import run_scheduler

            run_scheduler()
