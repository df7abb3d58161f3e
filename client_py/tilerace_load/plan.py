"""What a load test is to do: its flags, and the script that it may run."""

import inspect
import math
import sys
import traceback
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, BinaryIO

from tilerace import InputError
from tilerace.text import decode
from tilerace_client.address import without_credentials

PATIENCE_S = 10.0  # that a server may stay away
_ROOMS_PER_S = 50  # the default ramp

Scenario = Callable[[Any], Awaitable[object]]

_SCRIPT_MB = 1
_LONGEST_MESSAGE = 300


@dataclass(frozen=True)
class Plan:
    urls: tuple[str, ...]
    racers: int
    room_size: int
    size: str
    tps: float
    chosen_ramp_s: float | None
    seconds: float
    watchers: int  # in each room
    most_processes: int
    drop_share: float
    illegal_share: float
    max_p99_ms: float | None
    script: "Script | None" = None

    @property
    def rooms(self) -> int:
        return -(-self.racers // self.room_size)

    @property
    def sockets(self) -> int:
        return self.racers + self.rooms * self.watchers

    @property
    def processes(self) -> int:
        return min(self.most_processes, self.rooms)

    @property
    def ramp_s(self) -> float:
        if self.chosen_ramp_s is None:
            return math.ceil(self.rooms / _ROOMS_PER_S) + 1
        return self.chosen_ramp_s

    def described(self) -> dict[str, Any]:
        """For a report, so without passwords."""
        fields = asdict(self)
        del fields["chosen_ramp_s"], fields["most_processes"]
        fields["script"] = self.script.name if self.script else None
        urls = [without_credentials(url) for url in self.urls]
        derived = {"ramp_s": self.ramp_s, "rooms": self.rooms, "processes": self.processes}
        return fields | {"urls": urls} | derived


@dataclass(frozen=True)
class Script:
    """A tester's file with a scenario in it. It travels to the workers as text."""

    name: str
    source: str
    folder: Path | None = None  # of the files beside it, which it may import

    @classmethod
    def read(cls, path: Path) -> "Script":
        with reading(path) as file:
            if len(data := file.read((_SCRIPT_MB << 20) + 1)) > _SCRIPT_MB << 20:
                raise InputError(f"It is larger than {_SCRIPT_MB} MB.")
            return cls(path.name, decode(data), path.resolve().parent)

    def scenario(self) -> Scenario:
        """Runs the file as a module, and gives its `scenario`."""
        # Dataclasses, among others, look their module up by its name.
        module = sys.modules["__scenario__"] = ModuleType("__scenario__")
        if self.folder:
            module.__file__ = str(self.folder / self.name)
            sys.path.insert(0, str(self.folder))
        try:
            exec(compile(self.source, self.name, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            raise InputError(self.explain(error)) from None
        scenario: object = getattr(module, "scenario", None)
        if not inspect.iscoroutinefunction(scenario):
            raise InputError(f"{self.name} has no `async def scenario(test)`.")
        return scenario

    def explain(self, error: BaseException) -> str:
        """One line, like `class.py, line 7: NameError: name 'x' is not defined`."""
        cause = causes(error)[-1]
        message = cause.msg if isinstance(cause, SyntaxError) else str(cause)
        said = f"{type(cause).__name__}: {message[:_LONGEST_MESSAGE]}".removesuffix(": ")
        return f"{self.where(error)}: {said}"

    def where(self, error: BaseException) -> str:
        """The last of the tester's own lines that the error passed on its way in."""
        stack = [each for cause in causes(error) for each in traceback.walk_tb(cause.__traceback__)]
        lines = [self.name, *self.own_lines(stack)]
        if isinstance(error, SyntaxError) and error.filename and error.lineno:
            lines.append(f"{Path(error.filename).name}, line {error.lineno}")
        return lines[-1]

    def own_lines(self, stack: Iterable[tuple[FrameType, int]]) -> Iterator[str]:
        """Those that are in the script, or in a file that it imports from its folder."""
        for frame, line in stack:
            path = Path(frame.f_code.co_filename)
            if path == Path(self.name):
                yield f"{self.name}, line {line}"
            elif self.folder and path.is_relative_to(self.folder):
                path = path.relative_to(self.folder)
                package = frame.f_globals.get("__name__", "").partition(".")[0]
                if path.parts[0].removesuffix(".py") == package:  # and not in a .venv, say
                    yield f"{path}, line {line}"


def causes(error: BaseException) -> list[BaseException]:
    """The error and, if a task group raised it, the first within it, and so on."""
    within = causes(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else []
    return [error, *within]


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    """Any refusal of what is in the file names the file."""
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"Cannot read {path}. {error}") from None
