"""Which of a machine's GPUs to use."""

import contextlib
import ctypes
import math
import os
import sys
from pathlib import Path

CARDS = Path("/sys/class/drm")
NVIDIA, INTEL = "0x10de", "0x8086"  # PCI vendors
EGL_EXTENSIONS, EGL_DRM_DEVICE_FILE = 0x3055, 0x3233
MAX_DEVICES = 64
# With any of these set, the user has chosen already.
CHOICES = ("DRI_PRIME", "__NV_PRIME_RENDER_OFFLOAD", "__GLX_VENDOR_LIBRARY_NAME")


def ask_for_fast_gpu() -> list[str]:
    """Call this before a context is made. It returns the names of the variables that it set.

    Left alone, a laptop draws on the integrated GPU that its display is wired to. macOS switches
    to the other by itself.
    """
    if sys.platform == "win32":
        # NVIDIA's driver gives its GPU to a program that has this library loaded.
        with contextlib.suppress(OSError):
            ctypes.CDLL("nvapi64.dll")
    if any(name in os.environ for name in CHOICES):
        return []
    devices = sorted({(card / "device").resolve() for card in CARDS.glob("renderD*")})
    usual = [device for device in devices if _read(device / "boot_vga") == "1"]
    if not usual or _rank(fast := max(devices, key=_rank)) <= _rank(usual[0]):
        return []
    if (fast / "driver").resolve().name == "nvidia":
        variables = {"__NV_PRIME_RENDER_OFFLOAD": "1", "__GLX_VENDOR_LIBRARY_NAME": "nvidia"}
    else:
        variables = {"DRI_PRIME": "pci-" + fast.name.replace(":", "_").replace(".", "_")}
    os.environ.update(variables)
    return list(variables)


def egl_devices() -> list[int]:
    """The indices of EGL's devices, the likeliest to be fast first. Without EGL there are none."""
    try:
        find = ctypes.CDLL("libEGL.so.1").eglGetProcAddress
    except OSError:
        return []
    pointer, number = ctypes.c_void_p, ctypes.c_int
    find.restype = pointer
    addresses = find(b"eglQueryDevicesEXT"), find(b"eglQueryDeviceStringEXT")
    if not all(addresses):
        return []
    devices, count = (pointer * MAX_DEVICES)(), number()
    query = ctypes.CFUNCTYPE(number, number, pointer, pointer)(addresses[0])
    string = ctypes.CFUNCTYPE(ctypes.c_char_p, pointer, number)(addresses[1])
    query(MAX_DEVICES, devices, ctypes.byref(count))

    def rank(index: int) -> float:
        if b"EGL_NV_device_cuda" in (string(devices[index], EGL_EXTENSIONS) or b""):
            return math.inf  # NVIDIA's own driver, which in a container has no file
        file = string(devices[index], EGL_DRM_DEVICE_FILE)
        return _rank((CARDS / Path(file.decode()).name / "device").resolve()) if file else -1

    return sorted(range(count.value), key=rank, reverse=True)


def _rank(device: Path) -> float:
    """Roughly a PCI device's own memory in GB, of which an integrated GPU has little or none."""
    vendor = _read(device / "vendor")
    if vendor == NVIDIA:  # nouveau leaves most of its GPUs at their lowest clock
        return 1000 if (device / "driver").resolve().name == "nvidia" else 0
    if vendor == INTEL:  # its integrated GPUs are on the first bus
        return 0 if device.name.startswith("0000:00:") else 4
    return int(_read(device / "mem_info_vram_total") or 0) / 2**30


def _read(path: Path) -> str:
    try:
        return path.read_text("ascii").strip()
    except OSError:
        return ""
