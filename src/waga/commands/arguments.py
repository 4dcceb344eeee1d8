"""The types of the commands' arguments."""

import argparse
from collections.abc import Callable
from pathlib import Path


def user_path(text: str) -> Path:
    """Shells leave the tilde in `--output=~/x`."""
    return Path(text).expanduser()


def ranged(kind: type, low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= (value := kind(text)) <= high:
            raise argparse.ArgumentTypeError(f"{text} is not between {low} and {high}")
        return value

    return number
