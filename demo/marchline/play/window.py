"""A window with an OpenGL context."""

import contextlib
import ctypes
import logging
import os
import sys
from typing import Self

import pygame

from marchline.errors import MarchlineError
from marchline.play.quiet import quiet
from marchline.render.gpu import (
    VERSIONS,
    Context,
    ask_for_fast_gpu,
    is_software,
    missing_gl,
    window_context,
)
from marchline.render.plan import MAX_SIDE, Region, Size

# pygame.Window has HiDPI, but neither vsync nor its own size in pixels. The SDL under it has.
SDL = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)
SDL.SDL_GL_GetCurrentWindow.restype = ctypes.c_void_p
NO_DISPLAY = (
    "There is no display to play on. To make a video instead, run:\n"
    "  marchline record [TIMELINE] --draft -o demo.mp4"
)


class Window:
    """`size` is in points, and applies while not fullscreen. Displays count from 0."""

    handle: pygame.Window
    gl: Context

    def __init__(
        self, title: str, size: Size | None = None, *, fullscreen: bool = False, display: int = 0
    ) -> None:
        variables = ask_for_fast_gpu()
        try:
            self._open(title, size, fullscreen, display)
        except MarchlineError:
            if not variables:
                raise
            for name in variables:  # the display's own GPU is better than none
                del os.environ[name]
            self._open(title, size, fullscreen, display)
        self.fullscreen = fullscreen
        self.target = self.gl.screen  # its own `size` goes stale: use the window's
        self.renderer: str = self.gl.info["GL_RENDERER"]
        # A software renderer may accept the request, but its flip is a copy and not a wait.
        self.vsync = SDL.SDL_GL_SetSwapInterval(1) == 0 and not is_software(self.gl)
        logging.getLogger("marchline").info(f"Drawing with {self.renderer}.")

    @property
    def size(self) -> Size:
        """In pixels, which on a HiDPI display are more than `handle.size`."""
        width, height = ctypes.c_int(), ctypes.c_int()
        SDL.SDL_GL_GetDrawableSize(self._pointer, ctypes.byref(width), ctypes.byref(height))
        return max(width.value, 1), max(height.value, 1)

    @property
    def display(self) -> int:
        """The one that the window is on now."""
        return max(int(SDL.SDL_GetWindowDisplayIndex(self._pointer)), 0)

    @property
    def refresh_rate(self) -> int:
        return pygame.display.get_desktop_refresh_rates()[self.display] or 60

    def toggle_fullscreen(self) -> None:
        handle, display = self.handle, self.display
        self.fullscreen = not self.fullscreen
        if self.fullscreen:
            self._windowed_size = handle.size
            handle.size = pygame.display.get_desktop_sizes()[display]
            handle.position = _centred(display)
            handle.set_fullscreen(desktop=True)
        else:
            handle.set_windowed()
            handle.size, handle.position = self._windowed_size, _centred(display)

    def flip(self) -> None:
        """Show the frame, and return once the next can be drawn with no wait for the display."""
        self.handle.flip()
        # Some drivers wait in the flip and some in glFinish. Others, such as Mesa on X11, wait at
        # the first draw to the next buffer, where it would be timed as that frame's work.
        self.target.clear(0, 0, 0, 1, viewport=(0, 0, 1, 1))
        self.gl.finish()

    def close(self) -> None:
        self.gl.release()
        self.handle.destroy()
        pygame.display.quit()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self, title: str, size: Size | None, fullscreen: bool, display: int) -> None:
        for version in VERSIONS:
            with contextlib.ExitStack() as unless_opened:
                unless_opened.callback(pygame.display.quit)
                try:
                    self._create(title, size, fullscreen, display, version)
                except pygame.error as error:
                    failure = missing_gl(error)
                else:
                    unless_opened.pop_all()
                    return
        raise failure

    def _create(
        self, title: str, size: Size | None, fullscreen: bool, display: int, version: int
    ) -> None:
        if size and max(size) > MAX_SIDE:
            raise MarchlineError(f"A window's side can be at most {MAX_SIDE}.")
        desktops = _desktop_sizes()
        if not 0 <= display < len(desktops):
            known = ", ".join(f"{n} ({w}x{h})" for n, (w, h) in enumerate(desktops))
            raise MarchlineError(f"There is no display {display}. The displays are: {known}.")
        for attribute, value in {
            pygame.GL_CONTEXT_MAJOR_VERSION: version // 100,
            pygame.GL_CONTEXT_MINOR_VERSION: version // 10 % 10,
            pygame.GL_CONTEXT_PROFILE_MASK: pygame.GL_CONTEXT_PROFILE_CORE,
            pygame.GL_CONTEXT_FLAGS: pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG,  # for macOS
            pygame.GL_RED_SIZE: 8,
            pygame.GL_GREEN_SIZE: 8,
            pygame.GL_BLUE_SIZE: 8,
            pygame.GL_DEPTH_SIZE: 0,
        }.items():
            pygame.display.gl_set_attribute(attribute, value)
        width, height = desktops[display]
        self._windowed_size = size or fit((width * 3 // 4, height * 3 // 4), 16 / 9)[2:]
        self.handle = pygame.Window(
            title,
            # With no window manager, only its own size makes a window fill the screen.
            (width, height) if fullscreen else self._windowed_size,
            _centred(display),
            opengl=True,
            resizable=True,
            allow_high_dpi=True,
            fullscreen_desktop=fullscreen,
        )
        self._pointer = ctypes.c_void_p(SDL.SDL_GL_GetCurrentWindow())
        self.gl = window_context()


def fit(size: Size, aspect: float) -> Region:
    """The largest picture of an aspect in the middle of a size."""
    width = max(min(size[0], round(size[1] * aspect)), 1)
    height = max(min(size[1], round(size[0] / aspect)), 1)
    return (size[0] - width) // 2, (size[1] - height) // 2, width, height


def is_quit(event: pygame.Event) -> bool:
    """Esc, Alt-F4 or the close button."""
    if event.type == pygame.KEYDOWN:
        alt_f4 = event.key == pygame.K_F4 and event.mod & pygame.KMOD_ALT
        return bool(event.key == pygame.K_ESCAPE or alt_f4)
    return event.type in (pygame.QUIT, pygame.WINDOWCLOSE)


def _centred(display: int) -> tuple[int, int]:
    return pygame.WINDOWPOS_CENTERED | display, pygame.WINDOWPOS_CENTERED | display


def _desktop_sizes() -> list[Size]:
    # Windows then counts in points, as macOS does. Awareness alone would leave the editor tiny.
    os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")
    try:
        with quiet():
            pygame.display.init()
    except pygame.error:
        raise MarchlineError(NO_DISPLAY) from None
    # With no display SDL quietly falls back on a driver that shows nothing.
    driver = pygame.display.get_driver()
    if driver == "dummy" or (driver == "offscreen" and not os.environ.get("SDL_VIDEODRIVER")):
        raise MarchlineError(NO_DISPLAY)
    return pygame.display.get_desktop_sizes()
