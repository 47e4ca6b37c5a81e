"""MIDI files for tests, written byte by byte so that they owe nothing to the reader's library."""

import struct


def note(tick, length, pitch, velocity=127, channel=1):
    """Its end is a note-on at velocity 0, as most files have it."""
    status = 0x8F + channel
    return [(tick, bytes([status, pitch, velocity])), (tick + length, bytes([status, pitch, 0]))]


def meta(tick, kind, data):
    return [(tick, bytes([0xFF, kind, len(data)]) + bytes(data))]


def name(text):
    return meta(0, 3, text.encode() if isinstance(text, str) else text)


def marker(tick, text):
    return meta(tick, 6, text.encode())


def tempo(tick, bpm):
    return meta(tick, 0x51, round(60e6 / bpm).to_bytes(3))


def signature(tick, upper, lower):
    return meta(tick, 0x58, [upper, lower.bit_length() - 1, 24, 8])


def midi_bytes(*tracks, division=100):
    """Each track is a list of lists of events. At the default tempo, a tick is 5 ms."""
    data = b"MThd" + struct.pack(">IHHh", 6, len(tracks) > 1, len(tracks), division)
    for track in tracks:
        body, now = bytearray(), 0
        for tick, event in sorted((e for events in track for e in events), key=lambda e: e[0]):
            delta, now = tick - now, tick
            body += bytes(delta >> shift & 127 | 128 for shift in (21, 14, 7) if delta >> shift)
            body += bytes([delta & 127]) + event
        data += b"MTrk" + struct.pack(">I", len(body) + 4) + body + b"\0\xff\x2f\0"
    return data
