"""Drives a Transport, and prints what its clock said and when. test_sync.py is its sound card."""

import ctypes
import json
import sys
from time import perf_counter, sleep

from marchline.audio import open_music
from marchline.play import Transport

phases = {}


def watch(phase, seconds=0.8):
    readings, until = phases.setdefault(phase, []), perf_counter() + seconds
    while perf_counter() < until:
        readings.append((transport.now(), perf_counter()))
        sleep(1 / 60)


with Transport(1.25) as transport:
    transport.load(open_music(sys.argv[1]))
    transport.play()
    watch("start")
    transport.pause()
    watch("paused")
    transport.play()
    watch("resumed")
    transport.seek(17.321)
    watch("forward")
    transport.seek(3.003)
    watch("back")
    phases["stalled"] = [(transport.now(), perf_counter())]
    ctypes.PyDLL(None).usleep(1_000_000)  # holds the GIL, as a slow draw does
    watch("after a slow frame")
    transport.load(open_music(sys.argv[1]))
    watch("reloaded")
    transport.start, transport.end, transport.loop = 10, 10.7, True
    watch("looping", 2.0)
print(json.dumps(phases))
