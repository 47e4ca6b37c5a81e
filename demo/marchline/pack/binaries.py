"""Two small changes to downloaded programs, made without the target system's tools."""

import struct
from collections.abc import Iterable

ELF64 = b"\x7fELF\x02\x01"  # little-endian
SECTION_HEADER = struct.Struct("<8s4I12xI")
EXPORT_DIRECTORY = struct.Struct("<12x7I")
READABLE_DATA = 0x40000040


def without_debug_data(file: bytes) -> bytes:
    """Linux loads only a program's segments. What follows them is three quarters of Python."""
    if not file.startswith(ELF64):
        return file
    table, entry_size, count = struct.unpack_from("<Q14xHH", file, 0x20)
    segments = [struct.unpack_from("<8xQ16xQ", file, table + n * entry_size) for n in range(count)]
    kept = bytearray(file[: max(offset + size for offset, size in segments)])
    kept[0x28:0x30], kept[0x3C:0x40] = bytes(8), bytes(4)  # there is no table of sections now
    return bytes(kept)


def exporting_flags(exe: bytes, name: str, flags: Iterable[str]) -> bytes:
    """A 64-bit Windows program whose only exports are 32-bit variables that hold 1.

    They go in a new last section, laid out as in Microsoft's "PE Format": the export directory,
    its three tables and the names, and then the 1.
    """
    (signature,) = struct.unpack_from("<I", exe, 0x3C)
    sections, optional_size = struct.unpack_from("<6xH12xH", exe, signature)
    optional = signature + 24
    page, block, address, headers_size = struct.unpack_from("<32xII16xII", exe, optional)
    header = optional + optional_size + sections * SECTION_HEADER.size
    free = exe[header:headers_size][: SECTION_HEADER.size]
    assert free == bytes(SECTION_HEADER.size) and not len(exe) % block, "no room for a section"

    names = [f"{each}\0".encode() for each in (name, *sorted(flags))]  # Windows bisects them
    count, values = len(names) - 1, address + EXPORT_DIRECTORY.size
    pointers, ordinals, text = values + 4 * count, values + 8 * count, values + 10 * count
    own_name, *places, end = (text + sum(map(len, names[:n])) for n in range(count + 2))
    one = _round_up(end, 4)  # outside the directory, or it would be read as the name of a DLL
    section = EXPORT_DIRECTORY.pack(own_name, 1, count, count, values, pointers, ordinals)
    section += struct.pack(f"<{2 * count}I{count}H", *[one] * count, *places, *range(count))
    section = (section + b"".join(names)).ljust(one - address, b"\0") + struct.pack("<I", 1)

    size, stored = len(section), _round_up(len(section), block)
    changed = bytearray(exe + section.ljust(stored, b"\0"))
    SECTION_HEADER.pack_into(
        changed, header, b".edata", size, address, stored, len(exe), READABLE_DATA
    )
    struct.pack_into("<H", changed, signature + 6, sections + 1)
    struct.pack_into("<I", changed, optional + 56, address + _round_up(size, page))  # SizeOfImage
    struct.pack_into("<II", changed, optional + 112, address, end - address)  # where exports are
    return bytes(changed)


def _round_up(number: int, multiple: int) -> int:
    return -(-number // multiple) * multiple
