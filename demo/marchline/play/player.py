"""`marchline play`: the loop, and its keys."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import pygame

from marchline.play.governor import Governor, passage_of
from marchline.play.loading import Cancelled, Loader
from marchline.play.pacer import Pacer
from marchline.play.screen import Screen
from marchline.play.stats import Stats
from marchline.play.transport import Transport
from marchline.play.window import Window, is_quit
from marchline.render import VIEWS, key_frames
from marchline.timeline import Timeline
from marchline.timeline.frame import Frame
from marchline.timeline.timing import format_time
from marchline.timeline.tolerance import tolerant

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
    timeline: Timeline,
    options: Options,
    on_exit: Callable[[dict[str, Any]], object] = lambda stats: None,
) -> dict[str, Any]:
    """Play until the end or Esc, and return the statistics. `on_exit` gets them on Ctrl-C too."""
    timeline = tolerant(timeline, lambda error: log.warning("%s The demo goes on.", error))
    begun, end = perf_counter(), timeline.duration if options.end is None else options.end
    setup: dict[str, Any] = dict.fromkeys(("renderer", "size", "loading"))  # None until known
    stats, interrupt = Stats(), None
    try:
        with (
            Window(
                timeline.title,
                options.window,
                fullscreen=not options.window,
                display=options.display,
            ) as window,
            Transport(options.start, end, loop=options.loop, latency=options.latency) as transport,
        ):
            setup["renderer"] = window.renderer
            player = Player(timeline, window, transport, options, stats)
            try:
                player.load()
                setup["loading"] = round(perf_counter() - begun, 3)
                player.run()
            finally:
                setup["size"] = player.screen.size
    except Cancelled:
        pass
    except KeyboardInterrupt as error:
        interrupt = error
    summary = setup | stats.summary([shot.name for shot in timeline.shots])
    on_exit(summary)
    if interrupt:
        raise interrupt
    return summary


class Player:
    def __init__(
        self,
        timeline: Timeline,
        window: Window,
        transport: Transport,
        options: Options,
        stats: Stats,
    ) -> None:
        width, height = options.window or (16, 9)
        self.screen, self.stats = Screen(window, width / height, options.view), stats
        self._timeline, self._window, self._transport = timeline, window, transport
        self._governor = Governor(window.refresh_rate, window.vsync, options.scale)
        self._pacer, self._status = Pacer(window), ""
        pygame.mouse.set_visible(not window.fullscreen)

    def load(self) -> None:
        timeline, transport = self._timeline, self._transport
        loader = Loader(self.screen, self._governor)
        if timeline.music:
            loader.decode(timeline.music)
        transport.load(timeline.music)
        wanted = {
            s.index for s in timeline.shots if transport.start < s.end and s.start < transport.end
        }
        self.screen.renderer.tune(timeline)
        loader.warm_up([frame for frame in key_frames(timeline) if frame.scene.shot in wanted])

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
                pacer.restart()
            if transport.playing:
                seconds = transport.now(pacer.ahead)
                if transport.finished:
                    return
                frame = self._timeline.at(seconds)
                scale = governor.scale_for(passage_of(frame))
                self.screen.draw(frame, scale)
                timing = pacer.show()
                governor.observe(timing.cost)
                self.stats.add(frame.scene.shot, timing.interval, scale)
            elif changed:
                self.screen.draw(*self._still())
                self._window.flip()
            self._show_status()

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
        shot = self._timeline.shot_at(transport.position)
        match event.key:
            case pygame.K_SPACE:
                transport.toggle()
            case pygame.K_LEFT:
                self._seek(transport.position - step)
            case pygame.K_RIGHT:
                self._seek(transport.position + step)
            case pygame.K_UP | pygame.K_PAGEUP:
                just_begun = transport.position < shot.start + JUST_BEGUN
                self._seek(self._timeline.shots[max(shot.index - just_begun, 0)].start)
            case pygame.K_DOWN | pygame.K_PAGEDOWN if shot.end < transport.end or transport.loop:
                self._seek(shot.end if shot.end < transport.end else transport.start)
            case pygame.K_HOME:
                self._seek(transport.start)
            case pygame.K_f | pygame.K_F11:
                self._window.toggle_fullscreen()
                pygame.mouse.set_visible(not self._window.fullscreen)
            case pygame.K_v:
                views = [None, *VIEWS]
                self.screen.view = views[(views.index(self.screen.view) + direction) % len(views)]
            case pygame.K_s | pygame.K_F12:
                self._save_screenshot()
            case _:
                return False
        return True

    def _seek(self, seconds: float) -> None:
        self._transport.seek(seconds)

    def _follow_window(self) -> None:
        self._governor.set_display(self._window.refresh_rate, self.screen.follow_window())

    def _still(self) -> tuple[Frame, float]:
        """The frame at the playhead, and a scale for when there is no hurry."""
        frame = self._timeline.at(self._transport.position)
        return frame, self._governor.scale_for_still(passage_of(frame))

    def _save_screenshot(self) -> None:
        try:
            log.info(f"Saved {self.screen.save(*self._still(), self._timeline.path.stem)}.")
        except (OSError, pygame.error) as error:  # no reason to stop the show
            log.warning(f"Cannot save a screenshot: {error}")

    def _show_status(self) -> None:
        position = self._transport.position
        status = f"{self._timeline.title} - {self._timeline.shot_at(position).name}"
        if not self._transport.playing:
            status += f" - paused at {format_time(position)}"
        if self.screen.view:
            status += f" - {self.screen.view} view"
        if status != self._status:
            self._status = self._window.handle.title = status


def _wait_for_events() -> list[pygame.Event]:
    return [pygame.event.wait(200), *pygame.event.get()]  # wakes now and then, for Ctrl-C
