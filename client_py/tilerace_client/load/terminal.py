"""A load test in the terminal."""

from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn
from rich.table import Column, Table

from tilerace_client.load import runner, summary
from tilerace_client.load.plan import Plan
from tilerace_client.load.report import Report, Tally

_SECONDS_PER_LINE = 5  # where the progress goes to a file


def run(plan: Plan) -> Report:
    console = Console(stderr=True, markup=False, highlight=False)
    columns = BarColumn(16), TextColumn("{task.description}", markup=False)
    lines = 0
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Starting", total=plan.ramp_s + plan.seconds)

        def progress(elapsed: float, tally: Tally) -> None:
            nonlocal lines
            line = f"{elapsed:3.0f} s  {tally.joined:,} in"
            for last in tally.timeline[-1:]:
                line += f"  {last.moves:,} moves/s  p99 {last.p99_ms:.0f} ms"
            line += f"  {tally.errors.total() + tally.failures.total()} errors"
            bar.update(task, completed=elapsed, description=line)
            if not console.is_terminal and elapsed >= (lines + 1) * _SECONDS_PER_LINE:
                lines += 1
                console.print(line)

        return runner.run(plan, progress)


def show(report: Report) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    first, *rest = summary.TIMING_HEADS
    timings = Table(first, *(Column(head, justify="right") for head in rest), box=SIMPLE_HEAD)
    for row in summary.timings(report):
        timings.add_row(*row)
    figures = Table(box=None, show_header=False, padding=(0, 2))
    for row in summary.figures(report):
        figures.add_row(*row)
    console.print(summary.title(report), style="bold", soft_wrap=True)
    if report.joins.count:
        console.print(timings, figures, "")
    for line in summary.warnings(report):
        console.print(line, style="yellow", soft_wrap=True)
    for line in summary.verdict(report):
        console.print(line, style="green" if report.passed else "bold red", soft_wrap=True)
