"""Writes, from SPIR-V's grammar, a table row for each opcode that says which of its operands are ids.

Usage: operand_kinds.py GRAMMAR OUTPUT. A row is {opcode, "first operands", "operands that then repeat"}, where "i" is
an id, "l" a literal word and "s" a string.
"""

import json
import sys
from pathlib import Path

COMPOSITES = {"LiteralString": "s", "PairLiteralIntegerIdRef": "li", "PairIdRefLiteralInteger": "il",
              "PairIdRefIdRef": "i"}


def letters(kind: str) -> str:
    return COMPOSITES.get(kind, "i" if kind.startswith("Id") else "l")


def pattern(name: str, operands: list[dict[str, str]]) -> tuple[str, str]:
    first = ""
    for operand in operands:
        if operand.get("quantifier") == "*":
            return first, letters(operand["kind"])
        first += letters(operand["kind"])
    # What follows is the parameters of the last operand.
    takes_ids = name.endswith("Id") or name == "OpSpecConstantOp" or any(o["kind"] == "ImageOperands" for o in operands)
    return first, "i" if takes_ids else "l"


def main(grammar: str, output: str) -> None:
    instructions = json.loads(Path(grammar).read_text(encoding="utf-8"))["instructions"]
    patterns = {row["opcode"]: pattern(row["opname"], row.get("operands", [])) for row in instructions}
    rows = (f'{{{opcode}, "{first}", "{rest}"}},\n' for opcode, (first, rest) in sorted(patterns.items()))
    Path(output).write_text("".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
