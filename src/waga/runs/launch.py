"""From the command line to one job or a sweep, through Hydra."""

import os
import signal
import sys
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import hydra
import yaml
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException
from submitit.core.utils import UncompletedJobError

from waga.bundled import CONF
from waga.errors import InputError
from waga.runs import job, sweep
from waga.runs.devices import jobs_at_once
from waga.runs.overrides import quote_override, swept_keys
from waga.runs.settings import Config, check_groups, check_trainer, with_absolute_paths


def launch(task: str, overrides: list[str], multirun: bool, flags: list[str]) -> int:
    overrides = [quote_override(override, multirun) for override in overrides]
    if keys := swept_keys(overrides):
        overrides.append(f"sweep.keys=[{','.join(keys)}]")
    OmegaConf.register_new_resolver("waga.jobs_at_once", jobs_at_once, replace=True)
    single: list[DictConfig] = []

    def composed(config: DictConfig) -> None:
        if name := sweep.job_name(config):
            sweep.run_job(plain_config(config), name)
        else:
            single.append(config)  # it runs outside Hydra, whose state Lightning would pick up

    try:
        _through_hydra(composed, task, [*flags, *["-m"] * multirun, *overrides])
    except SystemExit as stop:  # a sweep has printed its outcome
        return int(stop.code or 0)
    if not single:
        return 0
    config = plain_config(single[0])
    if config["sweep"].get("launcher"):
        raise InputError("a launcher runs sweeps. Add -m, even for one job.")
    if config["trainer"]["devices"] != 1:
        # Lightning starts the other ranks by repeating the command, which must give the same folder.
        sys.stdout.flush()
        os.execv(sys.executable, job.command(config))
    return job.run(config)


def _through_hydra(function: Callable[[DictConfig], None], task: str, arguments: list[str]) -> None:
    handler = signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that a sweep stops its job
    try:
        # With HYDRA_FULL_ERROR, Hydra raises its errors instead of printing their tracebacks.
        with (
            patch.object(sys, "argv", [f"waga {task}", *arguments]),
            patch.dict(os.environ, HYDRA_FULL_ERROR="1"),
        ):
            hydra.main(str(CONF), task, version_base="1.3")(function)()
    except (HydraException, OmegaConfBaseException, yaml.YAMLError) as error:
        raise InputError(str(error).partition("Config search path")[0].strip()) from None
    except UncompletedJobError as error:
        raise InputError(
            f"Slurm refused or lost a job. The same command resumes the sweep.\n{error}"
        ) from None
    finally:
        signal.signal(signal.SIGTERM, handler)


def plain_config(config: DictConfig) -> Config:
    check_groups(config)
    try:
        plain: Any = OmegaConf.to_container(config, resolve=True, throw_on_missing=True)
    except OmegaConfBaseException as error:
        raise InputError(f"{error.full_key}: {str(error).splitlines()[0]}") from None
    check_trainer(plain["trainer"])
    for source in ("recipe", "scale"):  # their values now stand where they are used
        plain.pop(source, None)
    return with_absolute_paths(plain)
