"""Finding the examples in PDFs: workers read them, and this process tags them, so torch loads once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from waga.collector import rare_collections
from waga.errors import InputError
from waga.papers.assembly import assemble
from waga.papers.example import PrintedExample
from waga.papers.features import Encoded, encode
from waga.papers.lines import PageProblem, Paper
from waga.papers.numbering import Label, line_label
from waga.papers.reader import read_paper
from waga.parallel import ordered_map


@dataclass(frozen=True)
class Extraction:
    """What came of one PDF. With an `error` nothing was read; `problems` names pages that were not."""

    path: Path
    examples: list[PrintedExample] = field(default_factory=list)
    n_pages: int = 0
    problems: list[PageProblem] = field(default_factory=list)
    error: InputError | None = None


def extract_papers(
    paths: Iterable[str | Path], tagger: str | Path | None = None, workers: int | None = None
) -> Iterator[Extraction]:
    """One result for each path, in order. `tagger` is a weights file or run folder; None is waga's own."""
    results = ordered_map(_read, map(Path, paths), workers)
    first = list(islice(results, 1))  # starts the workers, which read on while torch loads

    import torch

    from waga.papers.tagger import find_spans, load_tagger

    network = load_tagger(tagger)
    for result in chain(first, results):
        if isinstance(result, Extraction):
            yield result
            continue
        paper, labels, encoded = result
        threads = torch.get_num_threads()
        torch.set_num_threads(1)  # the network is too small to gain from more, and the workers need the cores
        try:
            found = find_spans(network, encoded)
        finally:
            torch.set_num_threads(threads)
        examples = assemble(str(paper.path), paper.lines, labels, found)
        yield Extraction(paper.path, examples, paper.n_pages, paper.problems)


@rare_collections()
def _read(path: Path) -> tuple[Paper, list[Label], Encoded] | Extraction:
    """A paper ready for the tagger, or the result already if there is nothing to tag."""
    try:
        paper = read_paper(path)
        if not paper.lines:
            return Extraction(path, [], paper.n_pages, paper.problems)
        labels = [line_label(line) for line in paper.lines]
        encoded = encode(paper.lines, labels)
    except InputError as error:
        return Extraction(path, error=error)
    except Exception as error:  # one odd PDF must not cost a folder's results
        cause = f"could not be read, through a fault in waga ({error!r}). Try a copy printed to PDF anew."
        return Extraction(path, error=InputError(cause, path))
    # The words have done their work, and sending them would take as long as reading them.
    return replace(paper, lines=[line._replace(words=()) for line in paper.lines]), labels, encoded
