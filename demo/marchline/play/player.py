"""The player's loop, and its keys."""

import bisect
import gc
import logging
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import pygame

from marchline.play.demo import Demo
from marchline.play.governor import Governor, Passage
from marchline.play.loading import Cancelled, Loader, Part
from marchline.play.pacer import Pacer
from marchline.play.screen import Screen
from marchline.play.stats import Stats
from marchline.play.transport import Transport
from marchline.play.window import Window, is_quit
from marchline.timeline.timing import INSTANT, format_time

log = logging.getLogger("marchline")

SEEK, FINE_SEEK = 5.0, 1.0  # seconds
JUST_BEGUN = 1.0  # seconds into a shot during which "previous" means the one before
WINDOW_CHANGES = (pygame.WINDOWSIZECHANGED, pygame.WINDOWDISPLAYCHANGED, pygame.WINDOWEXPOSED)


@dataclass(frozen=True)
class Options:
    window: tuple[int, int] | None = None  # None is fullscreen
    display: int = 0
    start: float = 0.0
    end: float | None = None
    loop: bool = False
    scale: float | None = None  # None leaves it to the governor
    latency: float = 0.0  # seconds
    view: str | None = None


def play(
    demo: Demo,
    options: Options,
    on_exit: Callable[[dict[str, Any]], object] = lambda stats: None,
) -> dict[str, Any]:
    """Play until the end or Esc, and return the statistics. `on_exit` gets them on Ctrl-C too."""
    begun, end = perf_counter(), demo.duration if options.end is None else options.end
    setup: dict[str, Any] = dict.fromkeys(("renderer", "size", "loading"))  # None until known
    stats, interrupt = Stats(), None
    try:
        with (
            Window(
                demo.title,
                options.window,
                fullscreen=not options.window,
                display=options.display,
            ) as window,
            Transport(options.start, end, loop=options.loop, latency=options.latency) as transport,
        ):
            setup["renderer"] = window.renderer
            player = Player(demo, window, transport, options, stats)
            try:
                player.load()
                setup["loading"] = round(perf_counter() - begun, 3)
                player.run()
            finally:
                player.loader.close()
                setup["size"] = player.screen.size
    except Cancelled:
        pass
    except KeyboardInterrupt as error:
        interrupt = error
    summary = setup | stats.summary([shot.name for shot in demo.shots])
    on_exit(summary)
    if interrupt:
        raise interrupt
    return summary


class Player:
    def __init__(
        self,
        demo: Demo,
        window: Window,
        transport: Transport,
        options: Options,
        stats: Stats,
    ) -> None:
        width, height = options.window or (16, 9)
        self.screen, self.stats = (
            Screen(window, demo, demo.aspect or width / height, options.view),
            stats,
        )
        self._demo, self._window, self._transport = demo, window, transport
        self._governor = Governor(window.refresh_rate, window.vsync, options.scale)
        self.loader = Loader(self.screen, self._governor, transport)
        self._pacer, self._status = Pacer(window), ""
        pygame.mouse.set_visible(not window.fullscreen)

    def load(self) -> None:
        pictures, transport = self.screen.pictures, self._transport
        transport.load(self.loader.load_music(self._demo))
        pictures.tune()
        for seconds in pictures.key_times():
            shot = self._demo.shots[self._shot_at(seconds)]
            if transport.start < shot.end and shot.start < transport.end:
                self.loader.add(Part(seconds, shot.start, shot.end))
        self.loader.load()
        gc.freeze()  # or else a search of all that has been loaded would now and then stall a frame

    def run(self) -> None:
        transport, governor, pacer = self._transport, self._governor, self._pacer
        self._follow_window()
        transport.play()
        pacer.restart()
        while True:
            # Paused, nothing changes by itself, so there is nothing to draw until an event.
            events = pygame.event.get() if transport.playing else _wait_for_events()
            changed = sum(map(self._handle, events))
            if changed:
                self.loader.reschedule()
                pacer.restart()
            if transport.playing:
                seconds = transport.now(pacer.ahead)
                if transport.finished:
                    return
                passage = self._loaded_passage(seconds)
                scale = governor.scale_for(passage)
                self.screen.draw(seconds, scale)
                timing = pacer.show()
                governor.observe(timing.cost)
                self.stats.add(passage[0], timing.interval, scale)
            elif changed:
                self.screen.draw(*self._still())
                self._window.flip()
            self.loader.load_between_frames()
            self._show_status()

    def _loaded_passage(self, seconds: float) -> Passage:
        """If it has not been compiled yet, as after a seek, the music waits for it."""
        transport, passage = self._transport, self.screen.pictures.passage(seconds)
        if not self.loader.is_ready(passage):
            was_playing, begun = transport.playing, perf_counter()
            transport.pause()
            for key in self.loader.load():
                pygame.event.post(key)
            self.stats.waited += perf_counter() - begun
            if was_playing:
                transport.play()
            self._pacer.restart()
        return passage

    def _handle(self, event: pygame.Event) -> bool:
        """Act on an event, and say whether it was one that matters."""
        if is_quit(event):
            raise Cancelled
        if event.type == pygame.WINDOWSIZECHANGED:
            # Mesa learns of a new size only at a flip, so a paused picture must be drawn twice.
            pygame.event.post(pygame.Event(pygame.WINDOWEXPOSED))
        if event.type in WINDOW_CHANGES:
            self._follow_window()
            return True
        if event.type != pygame.KEYDOWN:
            return False
        transport, direction = self._transport, -1 if event.mod & pygame.KMOD_SHIFT else 1
        step = SEEK if direction > 0 else FINE_SEEK
        shot = self._demo.shots[index := self._shot_at(transport.position)]
        match event.key:
            case pygame.K_SPACE:
                transport.toggle()
            case pygame.K_LEFT:
                transport.seek(transport.position - step)
            case pygame.K_RIGHT:
                transport.seek(transport.position + step)
            case pygame.K_UP | pygame.K_PAGEUP:
                just_begun = transport.position < shot.start + JUST_BEGUN
                transport.seek(self._demo.shots[max(index - just_begun, 0)].start)
            case pygame.K_DOWN | pygame.K_PAGEDOWN if shot.end < transport.end or transport.loop:
                transport.seek(shot.end if shot.end < transport.end else transport.start)
            case pygame.K_HOME:
                transport.seek(transport.start)
            case pygame.K_f | pygame.K_F11:
                self._window.toggle_fullscreen()
                pygame.mouse.set_visible(not self._window.fullscreen)
            case pygame.K_v:
                views = [None, *self._demo.views]
                self.screen.view = views[(views.index(self.screen.view) + direction) % len(views)]
            case pygame.K_s | pygame.K_F12:
                self._save_screenshot()
            case _:
                return False
        return True

    def _shot_at(self, seconds: float) -> int:
        return (
            bisect.bisect_right(self._demo.shots, seconds + INSTANT, 1, key=lambda s: s.start) - 1
        )

    def _follow_window(self) -> None:
        self._governor.set_display(self._window.refresh_rate, self.screen.follow_window())

    def _still(self) -> tuple[float, float]:
        """The playhead, and a scale for when there is no hurry."""
        seconds = self._transport.position
        return seconds, self._governor.scale_for_still(self._loaded_passage(seconds))

    def _save_screenshot(self) -> None:
        try:
            log.info(f"Saved {self.screen.save(*self._still(), self._demo.name)}.")
        except (OSError, pygame.error) as error:  # no reason to stop the show
            log.warning(f"Cannot save a screenshot: {error}")

    def _show_status(self) -> None:
        position = self._transport.position
        status = f"{self._demo.title} - {self._demo.shots[self._shot_at(position)].name}"
        if not self._transport.playing:
            status += f" - paused at {format_time(position)}"
        if self.screen.view:
            status += f" - {self.screen.view} view"
        if status != self._status:
            self._status = self._window.handle.title = status


def _wait_for_events() -> list[pygame.Event]:
    return [pygame.event.wait(200), *pygame.event.get()]  # wakes now and then, for Ctrl-C
