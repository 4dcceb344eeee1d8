"""Tables as people keep them: CSV, TSV and Excel sheets, read by column name and written as plain text."""

import csv
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from waga.errors import InputError
from waga.files import read_lines, suffix, writing
from waga.json_files import JSON, read_jsonl
from waga.values import column_key

Cell = str | int | float | None
Rows = Iterator[tuple[int, list[str]]]  # each row's cells with its line

TABLES = (".tsv", ".csv", ".xlsx")
_OTHER_WORKBOOKS = (".xls", ".xlsm", ".ods", ".numbers")
_SEPARATORS = "\t,;|"
_START_WITHIN = 20  # rows
# Spreadsheets run a text cell that starts like this as a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


class _QuotingError(InputError):
    """A row that cannot be split into cells, at least not by this separator."""


def find_rows(path: str | Path, starts: Callable[[list[str]], object]) -> Rows | None:
    """Stream the rows from the first that `starts` accepts, which decides the separator or the sheet.

    Whatever stands above it is a title.
    """
    path = Path(path)
    if suffix(path) in _OTHER_WORKBOOKS:
        raise InputError("waga does not read this kind of workbook. Save it as .xlsx or .csv.", path)
    if suffix(path) != ".xlsx":
        found = (_from_start(_delimited_rows(path, separator), starts) for separator in _SEPARATORS)
        return next(filter(None, found), None)
    from waga.workbooks import read_sheets

    sheets = {name: rest for name, rows in read_sheets(path).items() if (rest := _from_start(rows, starts))}
    if len(sheets) > 1:
        cause = f"the sheets {' and '.join(sheets)} each hold such a table."
        raise InputError(f"{cause} Save each in a file of its own, or hide all but one.", path)
    return next(iter(sheets.values()), None)


def _from_start(rows: Rows, starts: Callable[[list[str]], object]) -> Rows | None:
    try:
        return next((chain([row], rows) for row in islice(rows, _START_WITHIN) if starts(row[1])), None)
    except _QuotingError:
        return None


def _delimited_rows(path: Path, separator: str) -> Rows:
    taken: list[str] = []  # the lines of the row at hand

    def lines() -> Iterator[str]:
        for line in read_lines(path):
            taken.append(f"{line}\n")
            yield taken[-1]

    reader = csv.reader(lines(), delimiter=separator)
    try:
        for cells in reader:
            if len(taken) > 1:  # a stray quote would swallow the rows after it in silence
                next(csv.reader(taken, delimiter=separator, strict=True))
            first = reader.line_num - len(taken) + 1
            names_separator = first == 1 and re.fullmatch("sep=.\n", taken[0])  # a hint for Excel
            taken.clear()
            if not names_separator:
                yield first, [c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in cells]
    except csv.Error as error:
        cause = f"not a readable row ({error}). Look for an unclosed quote."
        raise _QuotingError(cause, path, reader.line_num - len(taken) + 1) from None


def find_table(path: str | Path, required: Collection[str]) -> Iterator[tuple[int, dict[str, str]]] | None:
    """Stream the non-empty rows under the header that has the `required` columns, keyed by `column_key`."""
    rows = find_rows(path, lambda cells: set(required) <= set(map(column_key, cells)))
    return _named_rows(rows, required, path) if rows else None


def read_table(path: str | Path, required: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    if (rows := find_table(path, required)) is None:
        raise InputError(f"found no header with the columns {', '.join(required)}.", path)
    return rows


def _named_rows(
    rows: Rows, required: Collection[str], path: str | Path
) -> Iterator[tuple[int, dict[str, str]]]:
    number, names = next(rows)
    header = list(map(column_key, names))
    for name in required:
        if header.count(name) > 1:
            raise InputError(f'two columns are named "{name}". Rename or remove one.', path, number)
    is_delimited = suffix(Path(path)) != ".xlsx"  # in a sheet, a cell beside the table is a remark
    for number, cells in rows:
        cells = [cell.strip() for cell in cells]
        if is_delimited and any(cells[len(header) :]):
            cause = "the row has more cells than the header. Quote cells that hold the separator."
            raise InputError(cause, path, number)
        if any(cells[: len(header)]) and cells != names:  # files that were joined repeat their header
            yield number, dict(zip(header, cells + [""] * len(header), strict=False))


def read_records(path: str | Path, required: Collection[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    """The objects of JSON, or the rows of a table that has the `required` columns, keyed by `column_key`."""
    if not _holds_json(Path(path)):
        return read_table(path, required)
    return ((line, {column_key(key): row[key] for key in row}) for line, row in read_jsonl(path))


def _holds_json(path: Path) -> bool:
    """The text decides where the name does not, since Windows's editors add .txt to anything."""
    if suffix(path) in (*JSON, *TABLES, *_OTHER_WORKBOOKS):
        return suffix(path) in JSON
    return next(filter(None, map(str.strip, read_lines(path))), "")[:1] in "{["


def write_table(
    path: str | Path, header: Sequence[str], rows: Iterable[Sequence[Cell]], widths: Sequence[int] = ()
) -> None:
    """Write `.csv`, `.tsv` or `.xlsx` (with columns of `widths`) so that every string stays text."""
    kind = suffix(Path(path))
    if kind == ".xlsx":
        from waga.workbooks import write_sheet

        write_sheet(path, header, rows, widths)
        return
    # Excel takes a CSV file for UTF-8 only after a byte-order mark. TSV is for programs.
    with writing(path, "utf-8-sig" if kind == ".csv" else "utf-8") as out:
        writer = csv.writer(out, delimiter="," if kind == ".csv" else "\t", lineterminator="\n")
        for row in chain([header], rows):
            writer.writerow(f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in row)
