import argparse
import sys

from benchmarks import stalls
from benchmarks.layout import fresh_servers
from benchmarks.stalls.bystander import COMMAND, SCORE, bystander
from benchmarks.stalls.cases import CASES, Stage
from benchmarks.stalls.clients import Failed
from benchmarks.stalls.meter import Meter, print_heading
from tilerace_client import process


async def run_case(name: str, executable: str | None) -> bool:
    """Each case has its own Redis and node, so that none inherits another's memory or work."""
    with fresh_servers(executable) as servers, servers.node() as node:
        pids = [node.process.pid, servers.redis_pid]
        with (
            bystander(node.url, COMMAND, pids) as racer,
            bystander(node.url, SCORE, pids) as scorer,
        ):
            meter = Meter(racer, scorer, servers.redis, node.process.pid)
            try:
                await CASES[name](Stage(servers, node.url, meter))
            except (Failed, TimeoutError) as error:
                print(
                    f"The case {name} failed: {str(error) or 'it took too long'}", file=sys.stderr
                )
                return False
        return True


async def run_cases(names: list[str], executable: str | None) -> bool:
    print_heading()
    return all([await run_case(name, executable) for name in names])


def main() -> None:
    parser = argparse.ArgumentParser("scripts/benchmark stalls", description=stalls.__doc__)
    parser.add_argument("--case", action="append", choices=CASES, help="run only the cases named")
    parser.add_argument("--tilerace", metavar="PATH", help="another version's executable")
    options = parser.parse_args()
    sys.exit(not process.run(run_cases(options.case or list(CASES), options.tilerace)))


if __name__ == "__main__":
    main()
