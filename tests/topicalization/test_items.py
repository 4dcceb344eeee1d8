import json

import pytest

from waga.errors import InputError
from waga.tables import write_table
from waga.topicalization.items import Item, Votes, read_items, write_items

CONTEXT = ("花瓶を買った。", "家に帰った。")
VOTES = Votes(("topicalized", "either"), ("plain",))
ITEM = Item("7", "nominative", CONTEXT, "花瓶は割れた。", "花瓶が割れた。", "plain", True, VOTES)
SHARED = {
    "Case": "Ｎominative",
    "topicalized": ITEM.topicalized,
    "plain": ITEM.plain,
    "Corpus choice": "plain",
}
TYPED = {
    "ID": 7,
    "context": "\n".join(CONTEXT),
    "given": "yes",
    "with context": "topicalized, either",
    "without context": "plain",
}
FROM_A_DATA_FRAME = {
    "id": 7.0,
    "context": str(list(CONTEXT)),
    "given": "True",
    "votes": str({key: list(cast) for key, cast in vars(VOTES).items()}),
}


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
@pytest.mark.parametrize("cells", [TYPED, FROM_A_DATA_FRAME])
def test_items_may_be_kept_in_a_table(tmp_path, ending, cells):
    row = SHARED | cells
    write_table(tmp_path / f"a.{ending}", list(row), [list(row.values())])
    assert read_items(tmp_path / f"a.{ending}") == [ITEM]


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.txt", "a.jsonl.gz", "items"])
def test_written_items_come_back(tmp_path, name):
    write_items(tmp_path / name, [ITEM])
    assert read_items(tmp_path / name) == [ITEM]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"given": "perhaps"}, "use true or false"),
        ({"context": "['未完"}, "missing quote"),
        ({"with context": "○ ×"}, "use one of topicalized"),
        ({"with context": "は"}, "use one of topicalized"),
    ],
)
def test_a_faulty_cell_is_named(tmp_path, cells, message):
    row = SHARED | {"id": 1} | cells
    write_table(tmp_path / "a.csv", list(row), [list(row.values())])
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        read_items(tmp_path / "a.csv")


def test_an_id_is_not_a_list(tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps(SHARED | {"id": [1]}))
    with pytest.raises(InputError, match='no "id"'):
        read_items(tmp_path / "a.jsonl")
