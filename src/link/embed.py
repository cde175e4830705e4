#!/usr/bin/env python3
"""Usage: embed.py board_program.py OUTPUT.c. Defines board_program, for board_session.h."""

import sys
from pathlib import Path


def main(source: Path, output: Path) -> None:
    program = source.read_text(encoding="ascii")
    if not program.replace("\n", "").isprintable():
        sys.exit(f"{source}: the raw REPL would obey a control character in it")
    values = ",".join(str(ord(character)) for character in program)
    output.write_text(
        '#include "link/board_session.h"\n'
        f"const char board_program[] = {{{values}}};\n"
        "const size_t board_program_size = sizeof(board_program);\n"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
