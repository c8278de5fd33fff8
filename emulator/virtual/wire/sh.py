"""Reads and runs a command line as `sh` does, so that text which is badly quoted does the harm that it would do."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

_OPERATOR = re.compile(r"&&|\|\||[;&|\n]")
_BLANKS = re.compile(r"[ \t]*(?:#[^\n]*)?")
_WORD_END = re.compile(r"[ \t\n;&|<>()]|\Z")
_LITERAL = re.compile(r"'([^']*)'|\\(.)|([^'\"\\`])", re.S)
_QUOTED_LITERAL = re.compile(r"\\([$`\"\\])|([^\"`])", re.S)
_VARIABLE = re.compile(r"\$\{([^}]*)\}|\$(\?|\w+)", re.ASCII)
_BACKTICKS = re.compile(r"`([^`]*)`")


@dataclass(frozen=True, slots=True)
class Outcome:
    output: str = ""
    errors: str = ""
    status: int = 0


@dataclass(frozen=True, slots=True)
class _Expansion:
    source: "str | list[_Command]"
    """A variable's name, or commands whose output it stands for."""
    quoted: bool


_Word = list[str | _Expansion]


@dataclass(slots=True)
class _Command:
    after: str
    """The operator before it."""
    words: list[_Word] = field(default_factory=list)
    targets: list[_Word] = field(default_factory=list)
    """Where its output goes, in place of the caller."""


class _SyntaxError(Exception):
    pass


def interpret(line: str, execute: Callable[[list[str]], Outcome]) -> str:
    """The output and the errors of the line's commands, which `execute` carries out one by one."""
    try:
        commands = _Parser(line).commands()
    except _SyntaxError:
        return "/system/bin/sh: syntax error\n"
    shell = _Shell(execute)
    for output in shell.run(commands):
        shell.shown.append(output)
    return "".join(shell.shown)


class _Parser:
    def __init__(self, line: str) -> None:
        self._line = line
        self._at = 0

    def commands(self, end: str = r"\Z") -> list[_Command]:
        commands = [_Command(";")]
        while self._take(_BLANKS) and not self._take(end):
            if operator := self._take(_OPERATOR):
                commands.append(_Command(operator[0]))
            elif self._take(r">>?[ \t]*"):
                commands[-1].targets.append(self._word())
            else:
                commands[-1].words.append(self._word())
        return commands

    def _word(self) -> _Word:
        word: _Word = []
        while not word or not _WORD_END.match(self._line, self._at):
            if _WORD_END.match(self._line, self._at):
                raise _SyntaxError
            if self._take('"'):
                word.append("")
                while not self._take('"'):
                    word.append(self._part(quoted=True))
            else:
                word.append(self._part(quoted=False))
        return word

    def _part(self, *, quoted: bool) -> str | _Expansion:
        if self._take(r"\$\("):
            return _Expansion(self.commands(r"\)"), quoted)
        if found := self._take(_BACKTICKS):
            return _Expansion(_Parser(found[1]).commands(), quoted)
        if found := self._take(_VARIABLE):
            return _Expansion("".join(found.groups("")), quoted)
        if found := self._take(_QUOTED_LITERAL if quoted else _LITERAL):
            return "".join(found.groups(""))
        raise _SyntaxError

    def _take(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        if found := re.compile(pattern).match(self._line, self._at):
            self._at = found.end()
        return found


class _Shell:
    def __init__(self, execute: Callable[[list[str]], Outcome]) -> None:
        self.shown: list[str] = []
        self._execute = execute
        self._status = 0

    def run(self, commands: list[_Command]) -> Iterator[str]:
        """The output of each. Errors are shown at once, wherever the output goes."""
        for command, following in zip(commands, [*commands[1:], None], strict=True):
            if command.after == ("&&" if self._status else "||"):
                continue
            words = [text for word in command.words for text in self._expand(word)]
            for target in command.targets:
                self._expand(target)
            if words:
                outcome = self._execute(words)
                self._status = outcome.status
                if not command.targets and not (following and following.after == "|"):
                    yield outcome.output
                self.shown.append(outcome.errors)

    def _expand(self, word: _Word) -> list[str]:
        fields: list[list[str]] = [[]]
        for part in word:
            if isinstance(part, str):
                fields[-1].append(part)
            elif part.quoted:
                fields[-1].append(self._value(part))
            else:
                first, *others = ([piece] if piece else [] for piece in re.split(r"[ \t\n]+", self._value(part)))
                fields[-1] += first
                fields += others
        return ["".join(pieces) for pieces in fields if pieces]

    def _value(self, expansion: _Expansion) -> str:
        if isinstance(expansion.source, str):
            return str(self._status) if expansion.source == "?" else ""
        return "".join(self.run(expansion.source)).rstrip("\n")
