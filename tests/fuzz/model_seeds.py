"""Writes the first inputs of the SEG-Y and raw fuzzers into the corpus that is named."""

import struct
import sys
from pathlib import Path


def header(size, fields, order):
    """Each field is a byte that counts from 1, a type and a value."""
    block = bytearray(size)
    for byte, kind, value in fields:
        struct.pack_into(order + kind, block, byte - 1, value)
    return block


def segy(numbers, code=5, kind="f", order=">", binary=(), text=b"", extension=b""):
    """Six traces of two samples, where `numbers` gives the fields of each one's header."""
    stated = [(1, "B", 189), (2, "B", 193), (3, "B", 1), (4, "B", 2)]  # see parse_segy
    file = header(3600, [*stated, (3221, "h", 2), (3225, "h", code), *binary], order) + text
    first = 0x435DC000 if code == 1 else 1500
    for n in range(6):
        file += header(240, [(byte, "i", value) for byte, value in numbers(n).items()], order)
        file += extension + struct.pack(order + 2 * kind, first, first + n)
    return file


def raw(sizes, flags, order):
    """The first four bytes are those of parse_raw."""
    count = sizes[0] * sizes[1] * sizes[2]
    return bytes([*sizes, flags]) + struct.pack(f"{order}{count}f", *range(1500, 1500 + count))


SEEDS = {
    "segy/cube": segy(lambda n: {189: n // 3, 193: n % 3}),
    "segy/other-bytes": segy(lambda n: {9: n // 2, 21: n % 2}, 3, "h", "<"),
    "segy/line": segy(lambda n: {21: 5 * n % 6}, 1, "I"),
    "segy/positions": segy(lambda n: {181: 25 * n, 185: 7}, 6, "d"),
    "segy/texts": segy(
        lambda n: {193: n},
        binary=[(3505, "h", -1)],
        text="((SEG: EndText))".ljust(3200).encode("cp037"),
    ),
    "segy/revision-2": segy(
        lambda n: {189: n},
        binary=[(3501, "B", 2), (3507, "i", 1), (3513, "Q", 6), (3521, "Q", 3600), (3529, "i", -1)],
        extension=bytes(240),
    ),
    "gathers/two-shots": segy(
        lambda n: {9: n // 3, 41: -10, 49: 5, 73: 100 * (n // 3), 81: 25 * n},
        binary=[(3217, "h", 4000)],
    ),
    "gathers/ibm": segy(lambda n: {9: 1, 81: n, 115: 0x207D0}, 1, "I"),
    "raw/cube": raw((2, 3, 4), 0, "<"),
    "raw/plane": raw((7, 5, 1), 7, ">"),
}

if __name__ == "__main__":
    for name, content in SEEDS.items():
        (Path(sys.argv[1]) / name).write_bytes(content)
