"""The `fsmith` command."""

import signal
import sys

from . import _native


def main() -> None:
    # Python's own handler would keep Ctrl-C from a command that does not take it over.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.command(["fsmith", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
