"""A tester's file with a scenario in it. It travels to the workers as text."""

import inspect
import sys
import traceback
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from tilerace import InputError
from tilerace.text import decode
from tilerace_client.load import files

Scenario = Callable[[Any], Awaitable[object]]

_MOST_MB = 1
_LONGEST_MESSAGE = 300


@dataclass(frozen=True)
class Script:
    name: str
    source: str

    @classmethod
    def read(cls, path: Path) -> "Script":
        with files.reading(path) as file:
            if len(data := file.read((_MOST_MB << 20) + 1)) > _MOST_MB << 20:
                raise InputError(f"It is larger than {_MOST_MB} MB.")
            return cls(path.name, decode(data))

    def scenario(self) -> Scenario:
        """Runs the file as a module, and gives its `scenario`."""
        # Dataclasses, among others, look their module up by its name.
        module = sys.modules["__scenario__"] = ModuleType("__scenario__")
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
        """The last of the file's lines that the error passed on its way in."""
        lines = [
            line
            for cause in causes(error)
            for frame, line in traceback.walk_tb(cause.__traceback__)
            if frame.f_code.co_filename == self.name
        ]
        if isinstance(error, SyntaxError) and error.filename == self.name and error.lineno:
            lines.append(error.lineno)
        return f"{self.name}, line {lines[-1]}" if lines else self.name


def causes(error: BaseException) -> list[BaseException]:
    """The error and, if a task group raised it, the first within it, and so on."""
    within = causes(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else []
    return [error, *within]
