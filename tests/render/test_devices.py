"""Choosing a GPU, on made-up machines."""

from types import SimpleNamespace

import moderngl
import pytest

from marchline import MarchlineError
from marchline.render.gpu import context, devices, headless_context

pytestmark = pytest.mark.posix

# The PCI address, the vendor, the driver and the GB of memory that it reports.
INTEL = "0000:00:02.0", "0x8086", "i915", None
ARC = "0000:03:00.0", "0x8086", "xe", None
APU = "0000:05:00.0", "0x1002", "amdgpu", 0.5
RADEON = "0000:01:00.0", "0x1002", "amdgpu", 8
NVIDIA = "0000:01:00.0", "0x10de", "nvidia", None
NOUVEAU = "0000:01:00.0", "0x10de", "nouveau", None
OFFLOAD = {"__NV_PRIME_RENDER_OFFLOAD": "1", "__GLX_VENDOR_LIBRARY_NAME": "nvidia"}


@pytest.fixture
def machine(tmp_path, write, monkeypatch):
    """Lays out GPUs as Linux does, with the display on the first."""
    monkeypatch.setattr(devices, "CARDS", tmp_path / "drm")
    monkeypatch.setattr(devices, "os", SimpleNamespace(environ={}))

    def machine(*gpus):
        for number, (address, vendor, driver, memory) in enumerate(gpus):
            device = write(f"{address}/vendor", f"{vendor}\n").parent
            write(f"{address}/boot_vga", f"{int(number == 0)}\n")
            if memory:
                write(f"{address}/mem_info_vram_total", f"{int(memory * 2**30)}\n")
            (device / "driver").symlink_to(tmp_path / driver)
            (card := tmp_path / f"drm/renderD{128 + number}").mkdir(parents=True)
            (card / "device").symlink_to(device)

    return machine


@pytest.mark.parametrize(
    ("gpus", "variables"),
    [
        ((INTEL, NVIDIA), OFFLOAD),
        ((APU, NVIDIA), OFFLOAD),
        ((APU, RADEON), {"DRI_PRIME": "pci-0000_01_00_0"}),
        ((INTEL, ARC), {"DRI_PRIME": "pci-0000_03_00_0"}),
        ((NVIDIA, INTEL), {}),
        ((RADEON, APU), {}),
        ((INTEL, NOUVEAU), {}),
        ((INTEL,), {}),
        ((), {}),
    ],
)
def test_a_window_moves_only_to_a_faster_gpu(machine, gpus, variables):
    machine(*gpus)
    assert devices.ask_for_fast_gpu() == list(variables)
    assert devices.os.environ == variables


def test_the_users_own_choice_stands(machine):
    machine(INTEL, NVIDIA)
    devices.os.environ["DRI_PRIME"] = "0"
    assert not devices.ask_for_fast_gpu() and devices.os.environ == {"DRI_PRIME": "0"}


@pytest.fixture
def egl(monkeypatch):
    """Passes this machine's one device off as several. A name of None is one that cannot start."""
    create, real = moderngl.create_context, devices.egl_devices()[0]

    def egl(*names):
        def create_context(device_index, **options):
            if not names[device_index]:
                raise Exception("eglInitialize failed (0x3001)")
            gl = create(device_index=real, **options)
            gl.info["GL_RENDERER"] = names[device_index]
            return gl

        monkeypatch.setattr(context, "egl_devices", lambda: list(range(len(names))))
        monkeypatch.setattr(moderngl, "create_context", create_context)

    return egl


@pytest.mark.parametrize(
    ("names", "taken"),
    [
        ((None, "llvmpipe"), "llvmpipe"),
        ((None, "llvmpipe", "Radeon", "softpipe"), "Radeon"),
        (("llvmpipe", None), "llvmpipe"),
    ],
)
def test_the_best_device_that_works_is_taken(egl, names, taken):
    egl(*names)
    gl = headless_context()
    assert gl.info["GL_RENDERER"] == taken
    gl.release()


def test_a_device_that_is_asked_for_is_never_swapped_for_another(egl):
    egl(None, "llvmpipe")
    with pytest.raises(MarchlineError, match="GPU 0: eglInitialize failed") as caught:
        headless_context(0)
    assert "libgl1" not in str(caught.value)
    with pytest.raises(MarchlineError, match="Cannot use GPU 2: there are 2"):
        headless_context(2)
