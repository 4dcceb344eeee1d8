"""Labelled PDFs for Lightning."""

import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from zlib import crc32

import torch
from lightning import LightningDataModule
from torch.utils.data import DataLoader, IterableDataset
from tqdm import tqdm

from waga.errors import InputError
from waga.papers.batches import Batch, Windows
from waga.papers.documents import Document, read_document
from waga.papers.labels import find_labelled
from waga.parallel import ordered_map

_RESTYLED_PAGES = 1500


class PapersData(LightningDataModule):
    """Each entry of `path` is a collection of labelled PDFs, and supplies its part of `shares` of each batch.

    `held_out` is the share of documents kept for validation and testing. Documents with one source stay
    together. When that comes to no document, the scores are those of the training documents.
    """

    def __init__(
        self,
        path: str | Sequence[str],
        shares: Sequence[float] | None = None,
        held_out: float = 0.1,
        batch_size: int = 24,
        window: int = 32,
        augment: bool = True,
        seed: int = 0,
    ) -> None:
        super().__init__()
        if not path:
            raise InputError("name the labelled PDFs, or their folder, with data.path=PATH.")
        self.paths = [str(p) for p in ([path] if isinstance(path, str | Path) else path)]
        self.shares = list(shares or [1.0] * len(self.paths))
        if len(self.shares) != len(self.paths) or min(self.shares) <= 0:
            raise InputError("data.shares needs one positive number for each entry of data.path.")
        if not 0 <= held_out < 1:
            raise InputError(f"data.held_out must be at least 0 and less than 1, not {held_out}.")
        if batch_size < 1 or window < 4:
            raise InputError("data.batch_size must be at least 1, and data.window at least 4.")
        self.held_out, self.batch_size, self.window = held_out, batch_size, window
        self.augment, self.seed = augment, seed
        self.training: list[list[Document]] = []
        self.testing: list[Document] = []

    def setup(self, stage: str | None = None) -> None:
        if self.training:
            return
        collections = [read_collection(path, self.augment) for path in self.paths]
        kept: set[str] = set()
        for documents in collections:
            sources = sorted(
                {d.source for d in documents}, key=lambda s: crc32(f"{self.seed}{Path(s).name}".encode())
            )
            kept.update(sources[: int(self.held_out * len(sources))])
        self.training = [[d for d in documents if d.source not in kept] for documents in collections]
        self.testing = [d for documents in collections for d in documents if d.source in kept]

    def train_dataloader(self) -> DataLoader[Batch]:
        assert self.trainer is not None
        if self.batch_size % self.trainer.world_size:
            raise InputError(f"data.batch_size must be a multiple of the {self.trainer.world_size} devices.")
        if not self.testing and self.trainer.is_global_zero:
            print(
                "No document is held out, so the scores are those of the training documents.", file=sys.stderr
            )
        shares = [share for share, documents in zip(self.shares, self.training, strict=True) if documents]
        collections = [documents for documents in self.training if documents]
        windows = Windows(collections, shares, self.batch_size, self.window, self.augment, self.seed)
        return DataLoader(_Stream(windows, self), batch_size=None, generator=torch.Generator())

    def val_dataloader(self) -> DataLoader[list[Document]]:
        assert self.trainer is not None
        documents = self.testing or [document for collection in self.training for document in collection]
        rank, ranks = self.trainer.global_rank, self.trainer.world_size
        dealt = [documents[i + rank : i + rank + 1] for i in range(0, len(documents), ranks)]
        return DataLoader(dealt, batch_size=None, collate_fn=list, generator=torch.Generator())  # type: ignore[arg-type]

    test_dataloader = val_dataloader

    def transfer_batch_to_device(self, batch: Any, device: torch.device, dataloader_idx: int) -> Any:
        """Whole documents stay where they are; the tagger moves a stretch at a time."""
        return (
            batch
            if isinstance(batch, list)
            else super().transfer_batch_to_device(batch, device, dataloader_idx)
        )


class _Stream(IterableDataset[Batch]):
    def __init__(self, windows: Windows, data: PapersData) -> None:
        self.windows, self.data = windows, data

    def __iter__(self) -> Iterator[Batch]:
        trainer = self.data.trainer
        assert trainer is not None
        return self.windows.batches(trainer.global_step, trainer.global_rank, trainer.world_size)


def read_collection(path: str | Path, augment: bool) -> list[Document]:
    labelled = find_labelled([path])
    # A small collection is seen more often, so it gets more restyled copies.
    restylings = min(max(_RESTYLED_PAGES // sum(len(pdf.pages) for pdf in labelled), 1), 6) if augment else 0
    documents = ordered_map(partial(read_document, restylings=restylings), labelled)
    return list(tqdm(documents, "Reading PDFs", len(labelled), disable=None, leave=False))
