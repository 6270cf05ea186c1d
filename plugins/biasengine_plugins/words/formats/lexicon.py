"""Words and their pronunciations, as WikiPron, CMUdict and forced aligners have them."""

import functools
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from biasengine.plugin import (
    Batch,
    CaseBase,
    Classes,
    Expected,
    InputError,
    Rows,
    Source,
    Symbols,
    hookimpl,
    notice,
)
from biasengine_plugins.formats.delimited import Tsv
from biasengine_plugins.formats.sheets.sheet import arrived, located, refuse_empty

_LINES_IN_A_PART = 1 << 12
_LISTED = 10
_COMMENT = re.compile(r";;;|#(\s|$)")
_VARIANT = re.compile(r"(?<=.)\([0-9]+\)$")
_LAYOUT = "Give a word, a tab, and its symbols with spaces between them."


@dataclass(frozen=True, kw_only=True)
class Lexicon(Tsv):
    """A word on each line, then a tab and its symbols with spaces between them, for the task `transcribe`.

    In a file without tabs, the word ends at the first space, as in CMUdict, whose `;;;`, `# notes` and `(2)`
    are passed over. Problem files need only the words, which may be phrases. A first line that names the
    column `word` and others makes the file a table.

    Answers are written as a lexicon: the word, a tab and the symbols. `--top` gives a line to each of the
    best few, and `--proba` puts the share of the vote before the symbols, where Kaldi's lexicons have it.
    """

    name = "lexicon"
    suffixes = ()

    def read(self, source: Source, expected: Expected) -> Iterator[Rows]:
        if expected.columns is None:
            raise InputError("this format holds words", "Add --task transcribe.", file=source.name)
        with located(source):
            lines, head = source.lines(), []
            for line in lines:
                head.append(line)
                if _is_entry(line):
                    break
            lines = itertools.chain(head, lines)
            if (headed := head and _is_header(head[-1])) or self.names or self.delimiter:
                table = Tsv(**vars(self)) if headed else self  # a task's own format would doubt the header
                yield from table.parts(table.sheets_in(lines, source, expected), source, expected)
                return
            if not any(map(_is_entry, head)):
                refuse_empty(source, _LAYOUT)
            entries = _entries(lines, expected.solved)
            while part := list(arrived(source, entries, _LINES_IN_A_PART)):
                numbers, words, pronunciations = zip(*part, strict=True)
                cases = CaseBase(
                    Batch.from_columns({"word": words}), Classes.plain(Symbols.of(pronunciations))
                )
                yield Rows(cases, functools.partial(_as_lexicon, words), lines=numbers)


def _is_entry(line: str) -> bool:
    return bool(line.strip()) and ("\t" in line.strip() or not _COMMENT.match(line))


def _is_header(line: str) -> bool:
    """The word "word" may also open a lexicon, and then has symbols with spaces between them."""
    cells = [cell.strip(' "\n').casefold() for cell in re.split("[\t,;]", line.strip())]
    return "word" in cells and len(cells) > 1 and (len(cells) > 2 or " " not in cells[1])


def _entries(lines: Iterable[str], solved: bool) -> Iterator[tuple[int, str, str]]:
    """Each entry's line, word and pronunciation. The first entry shows what parts the two."""
    tabbed = None
    for number, line in enumerate(lines, 1):
        if not _is_entry(line):
            continue
        if tabbed is None:
            tabbed = "\t" in line or not (solved or _in_capitals(line))
            if not tabbed and re.match(r"\S*[^\W\d]\"?[,;]", line):
                hint = f"{_LAYOUT}\nOr add a first line that names the columns: word, pronunciation"
                raise InputError("a comma or semicolon seems to part the columns", hint, line=number)
        if re.fullmatch(r'"[^"\t]+"(\t"[^"\t]*")?\s*', line):  # as R and spreadsheets may write it
            line = line.replace('"', "")
        if tabbed or "\t" in line.strip():
            word, pronunciation, *others = *map(str.strip, line.rstrip().split("\t")), ""
        else:
            word, _, pronunciation = line.strip().partition(" ")
            pronunciation, others = re.sub(r" #\s.*", "", pronunciation), []
        if any(others):
            hint = f"{_LAYOUT}\nFor more columns, add a first line that names them: word, pronunciation, …"
            raise InputError("this line has more than two columns", hint, line=number)
        if not word or (solved and not pronunciation):
            cause = f"the word `{word[:40]}` has no pronunciation" if word else "the word is empty"
            raise InputError(cause, _LAYOUT, line=number)
        yield number, _VARIANT.sub("", word), pronunciation


def _in_capitals(line: str) -> bool:
    """Whether a word is followed by symbols like CMUdict's, and so is not the start of a phrase."""
    return bool(re.fullmatch(r"\S+( +[A-Z]{1,2}[0-2]?)+( # .*)?", line.strip()))


def _as_lexicon(words: Sequence[str], columns: Mapping[str, Sequence[str]]) -> str:
    """A line for each word's prediction, or for each of its best few. Marks would spoil a lexicon."""
    unseen = [(word, own) for word, own in zip(words, columns.get("unseen", ()), strict=False) if own]
    if unseen:
        listed = ", ".join(f"{word} ({own})" for word, own in unseen[:_LISTED])
        more = f", and {len(unseen) - _LISTED:,} more words, which --json marks" * (len(unseen) > _LISTED)
        notice(f"no stored word has these letters, so their sounds are guesses: {listed}{more}")
    ranks = [name for name in columns if name.startswith("top")] or ["prediction"]
    shown = [[columns[name] for name in (f"p({rank})", rank) if name in columns] for rank in ranks]
    return "".join(
        "\t".join([word, *(column[row] for column in own)]) + "\n"
        for row, word in enumerate(words)
        for own in shown
        if own[-1][row] or own is shown[0]
    )


@hookimpl
def biasengine_formats() -> list[object]:
    return [Lexicon]
