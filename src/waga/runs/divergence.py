"""Ending a run whose weights are no longer finite, before they are scored or replace a good checkpoint."""

from typing import Any

import lightning as L
import torch

from waga.errors import InputError

_EVERY = 50  # updates; the check makes a GPU wait


class StopOnDivergence(L.Callback):
    def _check(self, trainer: L.Trainer, pl_module: L.LightningModule, *_: Any, **__: Any) -> None:
        with torch.no_grad():
            finite = torch.nn.utils.get_total_norm(pl_module.parameters()).isfinite()
        if not finite:
            raise InputError(
                f"training has diverged by step {trainer.global_step:,}. Start a new run with lower "
                "learning rates (model.lr, and model.matrix_lr where the model has one)."
            )

    on_save_checkpoint = on_validation_start = _check

    def on_train_batch_end(
        self, trainer: L.Trainer, pl_module: L.LightningModule, *_: Any, **__: Any
    ) -> None:
        if trainer.global_step % _EVERY == 0:
            self._check(trainer, pl_module)
