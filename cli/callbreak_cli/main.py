"""The entry point: finds the command, and turns known failures into messages."""

import importlib
import importlib.util
import pkgutil
from typing import Any

import click

from callbreak_arena.errors import InputError
from callbreak_cli.terminal import accept_any_text, printable
from callbreak_sandbox.errors import SandboxError


class Refusal(click.ClickException):
    """Input that cannot be used, or a host that cannot do the job."""

    exit_code = 2


def _command_modules() -> dict[str, str]:
    """Each command's module, by the command's name."""
    packages = ["callbreak_cli.commands"]
    if importlib.util.find_spec("callbreak_cli.hosting"):  # The authors' wheel has none.
        packages.append("callbreak_cli.hosting.commands")
    return {
        module.name: f"{package}.{module.name}"
        for package in packages
        for module in pkgutil.iter_modules(importlib.import_module(package).__path__)
    }


class Commands(click.Group):
    """Imports only the command that is run, so that local commands start without Django."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        accept_any_text()
        return super().main(*args, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_command_modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = _command_modules().get(cmd_name)
        if module is None:
            return None
        command: click.Command = importlib.import_module(module).command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader has gone, as with `| head`.
        except (InputError, SandboxError, OSError) as error:
            raise Refusal(printable(str(error))) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="callbreak-arena")
def main() -> None:
    """Play, check and host matches between Call Break bots."""
