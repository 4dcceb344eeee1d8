"""JSON and JSON Lines, with errors that name the line."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from waga.errors import InputError
from waga.files import MAX_SIZE, read_lines, read_text, write_text, writing
from waga.values import composed

Rows = Iterator[tuple[int, dict[str, Any]]]  # each object with its line

JSON = (".jsonl", ".json", ".ndjson")
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)  # data frames write NaN for null
_ESCAPED_OUT_OF_SIGHT = re.compile(r"\\u(?:03[0-6]|309[9aA]|[dD][89a-fA-F])")  # marks and surrogates
_GAP = re.compile(r"[\s,]*")


def read_json(path: str | Path) -> Any:
    text = read_text(path)
    with _located(path):
        return _mended(_DECODER.decode(text), text)


def read_jsonl(path: str | Path, *, any_size: bool = False) -> Rows:
    return json_rows(enumerate(read_lines(path, any_size=any_size), 1), path)


def json_rows(lines: Iterable[tuple[int, str]], path: str | Path) -> Rows:
    """Stream the objects of JSON Lines. An array of objects, or indented ones, must fit in memory."""
    lines = iter(lines)
    for number, line in lines:
        if not (text := line.strip()):
            continue
        if text == "{" or text.startswith("["):
            yield from _spread_rows(_joined(chain([(number, line)], lines), path), number, path)
            return
        if not text.startswith("{"):
            raise InputError("expected JSON Lines: one {...} object a line, and nothing else.", path, number)
        with _located(path, number):
            row = _mended(_DECODER.decode(text), text)
        yield number, row


def _joined(lines: Iterable[tuple[int, str]], path: str | Path) -> str:
    parts, size = [], 0
    for _, line in lines:
        parts.append(line)
        if (size := size + len(line) + 1) > MAX_SIZE:
            raise InputError("is too large to read as one JSON text. Save it with one object a line.", path)
    return "\n".join(parts).strip()


def _spread_rows(text: str, first_line: int, path: str | Path) -> Rows:
    in_array = text.startswith("[")
    line, counted, end = first_line, 0, int(in_array)
    while True:
        start = end + len(_GAP.match(text, end)[0])  # type: ignore[index]
        line, counted = line + text.count("\n", counted, start), start
        if start == len(text) - in_array and (not in_array or text.endswith("]")):
            return
        with _located(path, first_line):
            row, end = _DECODER.raw_decode(text, start)
            row = _mended(row, text[start:end])
        if not isinstance(row, dict):
            raise InputError("expected a {...} object for each row.", path, line)
        yield line, row


def _mended(value: Any, text: str) -> Any:
    """Treat characters that were written as escapes like the rest of the file's."""
    if not _ESCAPED_OUT_OF_SIGHT.search(text):
        return value
    plain = json.dumps(value, ensure_ascii=False).encode("utf-16", "surrogatepass")
    return _DECODER.decode(composed(plain.decode("utf-16", "replace")))


@contextmanager
def _located(path: str | Path, first_line: int = 1) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        cause = f"not valid JSON at column {error.colno} ({error.msg}). Correct or remove it."
        raise InputError(cause, path, first_line + error.lineno - 1) from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or holds a huge number.", path, first_line) from None


def write_json(path: str | Path, value: Any) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=2, allow_nan=False) + "\n")


def write_jsonl(path: str | Path, rows: Iterable[dict[str, Any]]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
    with writing(path) as out:
        out.writelines(encode(row) + "\n" for row in rows)
