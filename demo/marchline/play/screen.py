"""The demo's picture in a window, between black bars."""

import itertools
from pathlib import Path

import pygame

from marchline.play.demo import Demo
from marchline.play.window import Window, fit


class Screen:
    def __init__(self, window: Window, demo: Demo, aspect: float, view: str | None = None) -> None:
        self.window, self.view, self._aspect = window, view, aspect
        self._window_size = window.size
        self._region = fit(self._window_size, aspect)
        self.pictures = demo.open(window.gl, self.size)

    @property
    def size(self) -> tuple[int, int]:
        return self._region[2:]

    def follow_window(self) -> float:
        """Fit the window as it is now, and return how many times more pixels that makes."""
        before, self._window_size = self.size, self.window.size
        self._region = fit(self._window_size, self._aspect)
        if self.size != before:
            self.pictures.resize(self.size)
        return self.size[0] * self.size[1] / (before[0] * before[1])

    def draw(self, seconds: float, scale: float) -> None:
        target = self.window.target
        if self.size != self._window_size:
            target.clear(0, 0, 0, 1)
        self.pictures.draw(seconds, target, self._region[:2], scale, self.view)

    def draw_progress(self, share: float) -> None:
        target, (width, height) = self.window.target, self._window_size
        left, bottom, length, thickness = width // 4, height // 2, width // 2, height // 180 + 1
        target.clear(0, 0, 0, 1)
        for grey, part in ((0.15, length), (0.9, round(length * share))):
            target.clear(grey, grey, grey, 1, viewport=(left, bottom, part, thickness))

    def save(self, seconds: float, scale: float, name: str) -> Path:
        """Write a PNG in the current folder, under the first number that is free."""
        gl = self.window.gl
        texture = gl.texture(self.size, 4)
        target = gl.framebuffer(texture)
        self.pictures.draw(seconds, target, (0, 0), scale, self.view)
        picture = pygame.image.frombytes(target.read(), self.size, "RGB", True)
        target.release()
        texture.release()
        for number in itertools.count(1):
            path = Path(f"{name}-{number:04}.png")
            try:
                with path.open("xb") as file:
                    pygame.image.save(picture, file, "png")
                break
            except FileExistsError:
                continue
        return path
