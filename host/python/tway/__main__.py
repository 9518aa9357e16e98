"""The `tway` command, which is the program inside the package."""

import os
import sys
from pathlib import Path


def main() -> None:
    os.execv(Path(__file__).parent / "bin" / "tway", ["tway", *sys.argv[1:]])


if __name__ == "__main__":
    main()
