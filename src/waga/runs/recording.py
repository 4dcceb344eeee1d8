"""What training and evaluation share: rank 0 holds the folder and the loggers, and writes the results."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import lightning as L
from lightning.pytorch.loggers import WandbLogger
from lightning.pytorch.loggers.logger import DummyLogger

from waga.lm.study import StudyCallback, StudyData
from waga.runs.folder import claimed
from waga.runs.report import print_tables, write_report
from waga.runs.results import write_results
from waga.runs.settings import Config, build, experiment
from waga.runs.tracking import FolderLogger, send_results, wandb_run


@contextmanager
def recording(config: Config, trainer: L.Trainer, resumed_step: int = 0) -> Iterator[None]:
    with ExitStack() as stack:
        if trainer.is_global_zero:
            folder = stack.enter_context(claimed(config))
            trainer.loggers = [FolderLogger(folder, resumed_step)]
            if config["logger"]["name"] == "wandb":
                trainer.loggers.append(stack.enter_context(wandb_run(config, folder)))
        else:
            trainer.loggers = [DummyLogger()]  # with none, this rank would skip the others' synchronisation
        yield


def study_callback(config: Config, data: StudyData) -> StudyCallback:
    return build(config["callbacks"]["study"], "callbacks.study", data=data)


def provenance(training: Config) -> dict[str, Any]:
    """What tells the seeds of one model from different models in a report."""
    shaping = ("model.", "data.", "trainer.")
    settings = {key: value for key, value in experiment(training).items() if key.startswith(shaping)}
    settings = {key: value for key, value in settings.items() if not key.endswith(("_target_", "seed"))}
    return {"seed": training["seed"], "settings": settings}


def publish(
    config: Config, trainer: L.Trainer, metrics: dict[str, Any], studies: Sequence[StudyCallback] = ()
) -> None:
    if not trainer.is_global_zero:
        return
    found = {study.data.name: study.findings for study in studies if study.findings}
    metrics = metrics | {name: findings.rows for name, findings in found.items()}
    metrics["details"] = {name: findings.details for name, findings in found.items()}
    folder = Path(config["output_dir"])
    results = write_results(folder, metrics, {name: findings.items for name, findings in found.items()})
    write_report([results], folder / "report.html")
    print_tables([results])
    print(f"\nResults and report.html are in {folder}", file=sys.stderr)
    for logger in trainer.loggers:
        if isinstance(logger, WandbLogger):
            send_results(logger, results, list(found) if config["logger"]["upload_items"] else [])
