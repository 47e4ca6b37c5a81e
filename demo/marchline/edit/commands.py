"""The editor's keys. The help panel is this table."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import pygame

if TYPE_CHECKING:
    from marchline.edit.editor import Editor

Action = Callable[["Editor"], object]
MODIFIERS = {
    "ctrl": pygame.KMOD_CTRL | pygame.KMOD_GUI,
    "alt": pygame.KMOD_LALT,
    "shift": pygame.KMOD_SHIFT,
}


class Command(NamedTuple):
    keys: str  # as the help shows them
    help: str
    actions: dict[str, Action] = {}  # noqa: RUF012 (by chord; none for what the mouse does)
    repeats: bool = False  # while its key is held


def _steps(keys: str, help: str, unit: str, back: str, forth: str) -> Command:
    actions: dict[str, Action] = {
        back: lambda editor: editor.session.step(unit, -1),
        forth: lambda editor: editor.session.step(unit, 1),
    }
    return Command(keys, help, actions, repeats=True)


COMMANDS = {
    "Time": [
        Command("Space", "Play or pause", {"space": lambda e: e.session.toggle()}),
        _steps("Left, Right", "Step a beat", "beat", "left", "right"),
        _steps("Shift+Left, Right", "Step a bar", "bar", "shift+left", "shift+right"),
        _steps("Comma, Period", "Step a frame", "frame", ",", "."),
        _steps("Up, Down", "Step a shot", "shot", "up", "down"),
        _steps("Ctrl+Left, Right", "Step to a key", "key", "ctrl+left", "ctrl+right"),
        Command(
            "Home, End",
            "Go to the start or the end",
            {"home": lambda e: e.session.seek(0), "end": lambda e: e.session.seek(math.inf)},
        ),
        Command("L", "Loop this shot, or stop", {"l": lambda e: e.session.toggle_loop()}),
        Command(
            "I, O, Shift+drag",
            "Set the loop's start and end",
            {
                "i": lambda e: e.session.set_loop(e.session.seconds, None),
                "o": lambda e: e.session.set_loop(None, e.session.seconds),
            },
        ),
        Command(
            "+, -, wheel",
            "Zoom the strip",
            {
                **dict.fromkeys(("+", "=", "shift+=", "[+]"), lambda e: e.strip.zoom(2)),
                **dict.fromkeys(("-", "[-]"), lambda e: e.strip.zoom(0.5)),
            },
            repeats=True,
        ),
        Command("Right drag", "Slide the strip"),
    ],
    "Window": [
        Command(
            "V, Shift+V",
            "Cycle the debug views",
            {"v": lambda e: e.cycle_view(1), "shift+v": lambda e: e.cycle_view(-1)},
        ),
        Command("P", "Frame time by pass", {"p": lambda e: e.toggle_profile()}),
        Command("Tab", "Hide the panels", {"tab": lambda e: e.panels.toggle("bare")}),
        Command(
            "F", "Fullscreen", dict.fromkeys(("f", "f11"), lambda e: e.window.toggle_fullscreen())
        ),
        Command(
            "H, F1", "This help", dict.fromkeys(("h", "f1"), lambda e: e.panels.toggle("help"))
        ),
        Command("Esc, Ctrl+Q", "Quit", {"ctrl+q": lambda e: e.quit()}),
    ],
    "Camera": [
        Command("W A S D, Q E", "Fly; faster with Shift"),
        Command("Drag", "Orbit the target"),
        Command("Right drag", "Look round"),
        Command("Middle drag", "Slide sideways"),
        Command("Wheel", "Approach the target"),
        Command("Click", "Aim and focus on a surface"),
    ],
    "Values": [
        Command(
            "Enter, Ctrl+S",
            "Write changes as constants",
            dict.fromkeys(("return", "enter", "ctrl+s"), lambda e: e.session.write()),
        ),
        Command("K", "Write them as keys, on the beat", {"k": lambda e: e.session.write(True)}),
        Command(
            "Delete", "Remove the key at the playhead", {"delete": lambda e: e.session.remove_key()}
        ),
        Command("R", "Drop this shot's changes", {"r": lambda e: e.session.revert()}),
        Command("Right click a name", "Drop that change"),
        Command("Ctrl+click", "Type a number"),
        Command("Ctrl+Z", "Undo a write", {"ctrl+z": lambda e: e.session.undo()}),
        Command(
            "Ctrl+Shift+Z",
            "Redo it",
            dict.fromkeys(("ctrl+shift+z", "ctrl+y"), lambda e: e.session.redo()),
        ),
    ],
}
BY_CHORD = {
    chord: command for group in COMMANDS.values() for command in group for chord in command.actions
}


def chord_of(event: pygame.Event) -> str:
    held = [name for name, mask in MODIFIERS.items() if event.mod & mask]
    return "+".join([*held, pygame.key.name(event.key)])
