from collections.abc import Sequence
from contextlib import closing

import click

from callbreak_arena.authoring.check.exercises import EXERCISES, Examiner, Finding
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.typed_files import load_rules
from callbreak_arena.referee.portability import landlock_warnings
from callbreak_arena.referee.program_seat import Usage
from callbreak_arena.rules import Rules
from callbreak_cli.jobs import in_order, jobs_at_once
from callbreak_cli.options import (
    jobs_option,
    limit_options,
    ready_bots,
    rules_option,
    sandbox_option,
)
from callbreak_cli.progress import with_progress
from callbreak_cli.score_sheet import end_of_log, table
from callbreak_cli.terminal import printable
from callbreak_sandbox.running import MAX_OUTPUT_BYTES, MIB

# Another machine may be slower, and another deal harder.
_NEAR = 0.8


@click.command("check")
@click.argument("bot")
@rules_option
@limit_options
@jobs_option
@sandbox_option
def command(bot: str, rules: str, jobs: int | None, no_sandbox: bool, **limits: int) -> None:
    """Build BOT, and try it on the positions that bots get wrong and in four whole matches.

    For a failure it shows the rule, the answer and the request, and the exit status is 1. It also
    shows how near the bot came to its limits.

    \b
    callbreak check mybot --rules pagat
    """
    chosen, allowed = load_rules(rules), Limits(**limits)
    findings: list[Finding] = []
    with ready_bots([bot], sandboxed=not no_sandbox) as built:
        warnings = landlock_warnings(built[0].program)
        examine = Examiner(built[0], chosen, allowed).examine
        with closing(
            in_order(examine, EXERCISES, jobs_at_once(jobs, len(EXERCISES), built))
        ) as results:
            for finding in with_progress(results, len(EXERCISES), "Checking"):
                findings.append(finding)
                if _is_hopeless(findings):
                    break
    click.echo("\n".join(_line(finding, chosen) for finding in findings))
    _explain_faults(findings)
    usage = Usage(*map(max, zip(*(finding.usage for finding in findings), strict=True)))
    click.echo(f"\n{_nearness(usage, allowed)}\n")
    if warnings:
        click.echo("A site that runs in a container uses the Landlock sandbox.")
        click.echo("".join(f"{printable(warning)}\n" for warning in warnings))
    name, faults = printable(built[0].name), sum(bool(finding.fault) for finding in findings)
    if faults:
        click.echo(f"{name} would fault: it failed {faults} of the {len(findings)} tried.")
        raise SystemExit(1)
    click.echo(f"{name} passed, under the rules {printable(rules)}.")


def _is_hopeless(findings: Sequence[Finding]) -> bool:
    """One that does not start, or keeps timing out, would only be slow to fail again."""
    faults = [finding.fault for finding in findings if finding.fault]
    timeouts = sum(fault.kind == "timeout" for fault in faults)
    return timeouts >= 2 or any(fault.round is None for fault in faults)


def _line(finding: Finding, rules: Rules) -> str:
    if finding.fault:
        return f"FAILED   {_title(finding)}"
    if finding.arose:
        return f"ok       {finding.exercise.title}"
    possible = 4 * rules.min_call < rules.min_call_total
    why = "its own call kept the deal" if possible else "these rules have none for low calls"
    return f"skipped  {finding.exercise.title}: {why}"


def _title(finding: Finding) -> str:
    fault, title = finding.fault, finding.exercise.title
    if fault and fault.round is None:
        return "the start"
    if fault and finding.faulted_elsewhere and fault.trick:
        return f'trick {fault.trick} of the deal for "{title}"'
    if fault and finding.faulted_elsewhere:
        return f'the call of the deal for "{title}"'
    return title


def _explain_faults(findings: Sequence[Finding]) -> None:
    """One mistake tends to recur, so a kind of fault is shown again only at a position itself."""

    def at_position(finding: Finding) -> bool:
        return finding.exercise.position is not None and not finding.faulted_elsewhere

    shown = set()
    for finding in sorted(findings, key=at_position, reverse=True):
        if fault := finding.fault:
            kind = fault.kind, fault.trick is None
            if kind not in shown or (at_position(finding) and fault.kind == "illegal"):
                click.echo(f"\n{_title(finding)}:")
                click.echo(end_of_log(finding.log))
            shown.add(kind)


def _nearness(usage: Usage, limits: Limits) -> str:
    rows = [["Limit", "Most used", "Allowed", "Share", ""]]
    for title, used, allowed, unit in [
        ("Time to start", usage.startup_ms, limits.startup_ms, "ms"),
        ("Time for a deal", usage.round_ms, limits.round_ms, "ms"),
        ("Memory", usage.memory_bytes / MIB or None, limits.memory_mib, "MiB"),
        ("Output", usage.output_bytes / 1024, MAX_OUTPUT_BYTES // 1024, "KiB"),
    ]:
        if used is None:
            rows.append([title, "not counted", f"{allowed:,} {unit}", "", ""])
        else:
            share, near = f"{used / allowed:.0%}", "near the limit" * (used > _NEAR * allowed)
            rows.append([title, f"{used:,.0f} {unit}", f"{allowed:,} {unit}", share, near])
    return "\n".join(line.rstrip() for line in table(rows).splitlines())
