"""The ways in which romanised letters can be read as kana, in Kunrei, Hepburn or a mixture."""

import re
from functools import lru_cache
from typing import NamedTuple

VOWELS = "aiueo"
SYLLABIC_N = "ŋ"  # stands for the n' of hon'ya, so that a morpheme is all letters
_ROWS = {
    "": "あ い う え お", "k": "か き く け こ", "g": "が ぎ ぐ げ ご", "s": "さ し す せ そ",
    "z": "ざ じ ず ぜ ぞ", "t": "た ち つ て と", "d": "だ でぃ ず で ど", "n": "な に ぬ ね の",
    "h": "は ひ ふ へ ほ", "b": "ば び ぶ べ ぼ", "p": "ぱ ぴ ぷ ぺ ぽ", "m": "ま み む め も",
    "y": "や い ゆ え よ", "r": "ら り る れ ろ", "w": "わ い う え お", "f": "ふぁ ふぃ ふ ふぇ ふぉ",
    "sh": "しゃ し しゅ しぇ しょ", "ch": "ちゃ ち ちゅ ちぇ ちょ", "j": "じゃ じ じゅ じぇ じょ",
    "ts": "つぁ ち つ つぇ つぉ", "dz": "ざ じ ず ぜ ぞ", "v": "ゔぁ ゔぃ ゔ ゔぇ ゔぉ",
}  # fmt: skip
_PALATAL = dict(zip("kgszjtcdnhbpmrf", "きぎしじじちちじにひびぴみりふ", strict=True))
_SMALL = {"a": "ゃ", "i": "", "u": "ゅ", "e": "ぇ", "o": "ょ"}
_SYLLABLES = {
    **{onset + v: kana for onset, row in _ROWS.items() for v, kana in zip(VOWELS, row.split(), strict=True)},
    **{f"{onset}y{v}": kana + small for onset, kana in _PALATAL.items() for v, small in _SMALL.items()},
    "thi": "てぃ",
    "dhi": "でぃ",
}
_SECOND_READINGS = {
    "ti": "てぃ", "tu": "とぅ", "di": "じ", "du": "どぅ", "dyu": "でゅ", "wi": "うぃ", "we": "うぇ",
    "wo": "うぉ", "ye": "いぇ", "va": "ば", "vi": "び", "vu": "ぶ", "ve": "べ", "vo": "ぼ",
}  # fmt: skip
_PARTICLES = {"wa": "は", "o": "を", "wo": "を", "e": "へ"}
# What the second vowel of a pair may stand for besides itself, and at what cost.
_LONG_VOWELS = {
    "aa": {"ー": 0}, "ii": {"ー": 0}, "uu": {"ー": 0}, "ee": {"い": 0, "ー": 0}, "oo": {"う": 0, "ー": 0},
    "ei": {"ー": 1500, "え": 1500}, "ou": {"ー": 1500, "お": 1500},
}  # fmt: skip
_UNWRITTEN_LENGTH = {"a": "ー", "i": "ーい", "u": "うー", "e": "ーい", "o": "うおー"}
_UNUSUAL = 1000
UNWRITTEN = 3500  # the cost of supplying a long vowel that the author did not mark

_ONSET = "(?:[kgszjtcdnhbpmrf]y|sh|ch|ts|dz|[td]h(?=i)|[kgsztdnhbpmyrwfjv])"
_CODA = rf"(?:n|{SYLLABIC_N}|m(?=[bpm])|(?<=o)h(?![aiueoy])|t(?=ch)|(?P<twin>[kgsztdhbpfjc])(?=(?P=twin)))"
_SYLLABLE = re.compile(f"{_ONSET}?[aiueo]")
_CLOSING = re.compile(_CODA)
is_readable = re.compile(f"(?:{_ONSET}?[aiueo]|{_CODA})++").fullmatch


class Step(NamedTuple):
    """One reading of the letters from some position up to `end`."""

    kana: str
    end: int
    cost: int = 0
    # は, を or へ by spelling and not by sound, so the word must end in that very kana.
    particle: bool = False


def steps(letters: str, breaks: frozenset[int], supply_length: bool) -> list[list[Step]]:
    """For each position, the readings that start there, with the most literal first.

    `breaks` holds the edges of morphemes, both ends of the word among them. `supply_length` also reads
    short vowels as long ones, as in Taro and Tokyo.
    """
    table: list[list[Step]] = [[] for _ in letters]
    reached = {0, *breaks}
    for start in range(len(letters)):
        if start in reached:
            table[start] = _syllable(letters, breaks, start, supply_length) + _closing(letters, breaks, start)
            reached.update(step.end for step in table[start])
    return table


def _syllable(letters: str, breaks: frozenset[int], start: int, supply_length: bool) -> list[Step]:
    match = _SYLLABLE.match(letters, start)
    if not match:
        return []
    text, end = match[0], match.end()
    # Only 死ぬ has a stem in n, so that any other n before a hyphen is ん.
    if text[0] == "n" and start + 1 in breaks and not letters.endswith(("sin", "shin"), 0, start + 1):
        return []
    kana, whole = _SYLLABLES[text], start in breaks and end in breaks
    found = [Step(kana, end)]
    if text in _SECOND_READINGS:
        found.append(Step(_SECOND_READINGS[text], end, _UNUSUAL // 2))
    if text == "yu" and letters.startswith("u", end):
        found.append(Step("い", end, _UNUSUAL))  # 言う
    if start and text in VOWELS:
        apart = 2 * _UNUSUAL if start in breaks else 0
        longer = _LONG_VOWELS.get(letters[start - 1 : end], {})
        found += [Step(mark, end, cost + apart) for mark, cost in longer.items()]
    if supply_length and not (whole and start) and not letters.startswith(text[-1], end):
        found += [Step(kana + mark, end, UNWRITTEN) for mark in _UNWRITTEN_LENGTH[text[-1]]]
    if text in _PARTICLES and (end in breaks or text == "wo"):
        if whole and (start or end == len(letters)) and text != "e":
            found = [step._replace(cost=step.cost + 2 * _UNUSUAL) for step in found]
            return [Step(_PARTICLES[text], end, 0, True), *found]
        if start or text != "o":  # otherwise it is the prefix お
            found.append(Step(_PARTICLES[text], end, 0 if whole else _UNUSUAL, True))
    return found


def _closing(letters: str, breaks: frozenset[int], start: int) -> list[Step]:
    """ん, っ and the h of Satoh."""
    if not _CLOSING.match(letters, start):
        return []
    letter, end = letters[start], start + 1
    if letter == "h" and not letters.startswith("h", end):
        return [Step(mark, end) for mark in "うおー"]
    if letter not in ("n", "m", SYLLABIC_N):
        return [Step("っ", end)]
    if end not in breaks and _SYLLABLE.match(letters, start):
        # Authors often leave the apostrophe out of hon'ya.
        return [Step("ん", end, _UNUSUAL)] if start not in breaks else []
    typed = [Step("ん", end + 1, _UNUSUAL)] if letters.startswith("n", end) and end not in breaks else []
    return [Step("ん", end), *typed]


def literal_kana(table: list[list[Step]], start: int, end: int) -> str | None:
    """The plainest reading of a stretch of letters, or None if they have none."""
    kana = ""
    while start < end and table[start]:
        kana, start = kana + table[start][0].kana, table[start][0].end
    return kana if start == end else None


@lru_cache(maxsize=1 << 14)
def skeleton(name: str) -> str:
    """A name without what romanisations differ in, so that Ziroo, Jirou and Jiro are equal."""
    name = name.replace(SYLLABIC_N, "n")
    kana = _SYLLABLE.sub(
        lambda match: _SYLLABLES[match[0]],
        re.sub(r"(?<=o)(?:[ou]|h(?![aiueoy]|n$))|(?<=u)u|(?<=e)[ei]", "", name),
    )
    return kana.replace("m", "n")
