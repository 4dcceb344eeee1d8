"""The same as `waga train`."""

import sys

from waga.cli import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
