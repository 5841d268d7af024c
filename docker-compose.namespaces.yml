# Gives the worker the sandbox with namespaces, which Smartbots bots need. See docs/hosting.md.

services:
  worker:
    # An ordinary user gets none of the capabilities that docker-compose.yml adds.
    user: callbreak
    # Docker's seccomp profile refuses user namespaces, its AppArmor profile refuses mounts, and its
    # masks on /proc stop a new one being mounted. Every bot gets a seccomp filter of its own.
    security_opt:
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined
