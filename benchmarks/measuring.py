"""What the benchmarks share: composing waga's configs, and timing each side in its own process."""

import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import hydra
import torch

from waga.bundled import CONF
from waga.json_files import read_json, read_jsonl
from waga.runs.launch import plain_config
from waga.runs.overrides import quote_override
from waga.runs.settings import Config

T = TypeVar("T")
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


class Cost(NamedTuple):
    wall: float  # seconds
    cpu: float  # seconds, with those of child processes
    memory: float  # peak resident GB of the largest process
    output: str


class Training(NamedTuple):
    seconds: list[float]  # of each update
    val_loss: float
    cost: Cost  # of the whole command


def print_hardware() -> None:
    name = torch.cuda.get_device_name() if DEVICE.type == "cuda" else platform.machine()
    print(f"{name}, {torch.get_num_threads()} CPU threads, torch {torch.__version__}", flush=True)


def compose(overrides: Sequence[str]) -> Config:
    with hydra.initialize_config_dir(str(CONF), version_base="1.3"):
        return plain_config(hydra.compose("train", [quote_override(o, False) for o in overrides]))


def timed(work: Callable[[], T]) -> tuple[T, float]:
    torch.get_device_module(DEVICE).synchronize()
    began = time.perf_counter()
    result = work()
    torch.get_device_module(DEVICE).synchronize()
    return result, time.perf_counter() - began


def python(*args: Any) -> Cost:
    """Run Python in a process of its own, so that its memory and start-up are its own."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as log:
        began = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, args)], stdout=out, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - began
        out.seek(0)
        log.seek(0)
        if status:
            sys.exit(log.read())
        return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e6, out.read())


def train_waga(overrides: Sequence[str]) -> Training:
    tokens = compose(overrides)["data"]["tokens_per_update"]
    with tempfile.TemporaryDirectory() as folder:
        cost = python(
            "-m", "waga", "train", *overrides, "trainer.log_every_n_steps=1", f"output_dir={folder}"
        )
        rates = [row.get("train/tokens_per_second") for _, row in read_jsonl(Path(folder) / "log.jsonl")]
        loss = read_json(Path(folder) / "metrics.json")["train"]["val_loss"]
    return Training([tokens / rate for rate in rates if rate], loss, cost)


def train_peer(overrides: Sequence[str], lr: float, compiled: bool) -> Training:
    cost = python(Path(__file__).with_name("peers.py"), json.dumps([compose(overrides), lr, compiled]))
    seconds, loss = json.loads(cost.output)
    return Training(seconds, loss, cost)
