"""The same as `waga evaluate`."""

import sys

from waga.cli import main

if __name__ == "__main__":
    main(["evaluate", *sys.argv[1:]])
