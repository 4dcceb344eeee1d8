"""An item: one sentence with and without its argument topicalized, and the votes on the two."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from waga.errors import InputError
from waga.files import suffix
from waga.json_files import write_jsonl
from waga.tables import TABLES, read_records
from waga.values import as_flag, as_text, folded

CASES = ("nominative", "dative", "accusative")
CHOICES = ("topicalized", "plain")
ANSWERS = (*CHOICES, "either")
SETTINGS = ("with_context", "without_context")
CONTEXT_SENTENCES = 3  # what the paper's voters saw
_VOTE = re.compile(r"[^\s,，、;/|]+")  # in a cell that lists several


@dataclass(frozen=True)
class Votes:
    with_context: tuple[str, ...] = ()
    without_context: tuple[str, ...] = ()


@dataclass(frozen=True)
class Item:
    id: str
    case: str
    context: tuple[str, ...]
    topicalized: str
    plain: str
    corpus_choice: str
    given: bool | None = None  # whether the argument was mentioned before
    votes: Votes | None = None
    simulated: bool = False  # the votes come from a program, not from people
    document: str | None = None  # the source document's id

    def recent_context(self, sentences: int = CONTEXT_SENTENCES) -> tuple[str, ...]:
        return self.context[max(len(self.context) - sentences, 0) :]


def read_items(path: str | Path, *, need_text: bool = True) -> list[Item]:
    """Read an item file. Without `need_text`, items may lack their sentences, as published votes do."""
    items: dict[str, Item] = {}
    for line, row in read_records(path, ("id", "case", "corpus_choice")):
        try:
            item = _parse(row, need_text)
        except ValueError as error:
            raise InputError(str(error), path, line) from None
        if item.id in items:
            raise InputError(f'the id "{item.id}" is used twice. Give each item its own.', path, line)
        items[item.id] = item
    if not items:
        raise InputError("holds no items. Make some with `waga pairs`.", path)
    return list(items.values())


def write_items(path: str | Path, items: Iterable[Item]) -> None:
    if suffix(Path(path)) in TABLES:
        raise InputError("items are written as JSON Lines. End the name in .jsonl.", path)
    write_jsonl(path, map(_row, items))


def _row(item: Item) -> dict[str, Any]:
    row = vars(item) | {"votes": item.votes and vars(item.votes), "simulated": item.simulated or None}
    return {key: value for key, value in row.items() if value is not None}


def _parse(row: dict[str, Any], need_text: bool) -> Item:
    if isinstance(row.get("id"), list | dict) or not as_text(row.get("id")):
        raise ValueError('the item has no "id". Add one.')
    context = _nested(row.get("context")) or []
    context = context.splitlines() if isinstance(context, str) else context
    if not isinstance(context, list) or not all(isinstance(sentence, str) for sentence in context):
        raise ValueError('"context" must be a list of sentences.')
    sentences = [row.get(side) or "" for side in CHOICES]
    for side, sentence in zip(CHOICES, sentences, strict=True):
        if not isinstance(sentence, str) or (need_text and not sentence.strip()):
            raise ValueError(f'the item has no "{side}" sentence. Add it, or remove the item.')
    if need_text and sentences[0].strip() == sentences[1].strip():
        raise ValueError('"topicalized" and "plain" are the same sentence. Correct one, or remove the item.')
    return Item(
        id=as_text(row["id"]),
        case=_one_of(row.get("case"), CASES, "case"),
        context=tuple(sentence.strip() for sentence in context if sentence.strip()),
        topicalized=sentences[0].strip(),
        plain=sentences[1].strip(),
        corpus_choice=_one_of(row.get("corpus_choice"), CHOICES, "corpus_choice"),
        given=_flag(row, "given"),
        votes=_votes(row),
        simulated=bool(_flag(row, "simulated")),
        document=as_text(row.get("document")) or None,
    )


def _nested(value: Any) -> Any:
    """A data frame saves a list or a dictionary in a cell as Python or JSON would write it."""
    if not (isinstance(value, str) and re.match(r"""\[\s*['"\]]|\{\s*['"}]""", value)):
        return value
    try:
        return ast.literal_eval(value)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        raise ValueError(
            f"cannot read {value[:30]!r} as a list. Look for a missing quote or bracket."
        ) from None


def _flag(row: dict[str, Any], key: str) -> bool | None:
    if (flag := as_flag(row.get(key))) is None and as_text(row.get(key)):
        raise ValueError(f'"{key}" is {row[key]!r:.40}; use true or false.')
    return flag


def _votes(row: dict[str, Any]) -> Votes | None:
    votes = _nested(row.get("votes")) or {key: row[key] for key in SETTINGS if row.get(key)}
    if isinstance(votes, dict):
        votes = {key: _nested(cast) or [] for key, cast in votes.items()}
        votes = {key: _VOTE.findall(v) if isinstance(v, str) else v for key, v in votes.items()}
    if not isinstance(votes, dict) or not all(k in SETTINGS and type(v) is list for k, v in votes.items()):
        raise ValueError('"votes" must look like {"with_context": [...], "without_context": [...]}.')
    checked = {key: tuple(_one_of(vote, ANSWERS, "votes") for vote in cast) for key, cast in votes.items()}
    return Votes(**checked) if checked else None


def _one_of(value: Any, allowed: tuple[str, ...], key: str) -> str:
    if (name := value if value in allowed else folded(value)) in allowed:
        return name
    found = f"has {value!r:.40}" if name else "is missing"
    raise ValueError(f'"{key}" {found}; use one of {", ".join(allowed)}.')
