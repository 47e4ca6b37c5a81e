"""The editor's keys. The help panel is this table."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import pygame

from marchline.edit import arranging, tuning
from marchline.edit.snapshot import Scope
from marchline.edit.ui.workspace import Workspace
from marchline.timeline.timing import INSIDE

Action = Callable[[Workspace], object]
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


def _step(workspace: Workspace, unit: str, direction: int) -> None:
    playhead, setting = workspace.playhead, workspace.session.setting
    if unit != "key":
        playhead.step(unit, direction)
        return
    shot = playhead.shot
    times = shot.start, shot.end, *(setting.key_times if setting else ())
    # A key on the shot's end is visited just before it, where this shot is still the one shown.
    playhead.step_among((min(time, shot.end - INSIDE) for time in times), direction)


def _split(workspace: Workspace) -> None:
    session = workspace.session
    seconds = session.snap.key_time(session.timeline, workspace.playhead.seconds)
    arranging.split(session, session.shot, seconds)


def _toggle_snapping(workspace: Workspace) -> None:
    session = workspace.session
    session.snap = replace(session.snap, is_on=not session.snap.is_on)


def _steps(keys: str, help: str, unit: str, back: str, forth: str) -> Command:
    actions: dict[str, Action] = {
        back: lambda w: _step(w, unit, -1),
        forth: lambda w: _step(w, unit, 1),
    }
    return Command(keys, help, actions, repeats=True)


COMMANDS = {
    "Time": [
        Command("Space", "Play or pause", {"space": lambda w: w.playhead.toggle()}),
        _steps("Left, Right", "Step a beat", "beat", "left", "right"),
        _steps("Shift+Left, Right", "Step a bar", "bar", "shift+left", "shift+right"),
        _steps("Comma, Period", "Step a frame", "frame", ",", "."),
        _steps("Up, Down", "Step a shot", "shot", "up", "down"),
        _steps("Ctrl+Left, Right", "Step to a key", "key", "ctrl+left", "ctrl+right"),
        Command(
            "Home, End",
            "Go to the start or the end",
            {"home": lambda w: w.playhead.seek(0), "end": lambda w: w.playhead.seek(math.inf)},
        ),
        Command("L", "Loop this shot, or stop", {"l": lambda w: w.playhead.toggle_loop()}),
        Command(
            "I, O, Shift+drag",
            "Set the loop's start and end",
            {
                "i": lambda w: w.playhead.set_loop(w.playhead.seconds, None),
                "o": lambda w: w.playhead.set_loop(None, w.playhead.seconds),
            },
        ),
        Command(
            "+, -, wheel",
            "Zoom the strip",
            {
                **dict.fromkeys(("+", "=", "shift+=", "[+]"), lambda w: w.axis.zoom(2)),
                **dict.fromkeys(("-", "[-]"), lambda w: w.axis.zoom(0.5)),
            },
            repeats=True,
        ),
        Command("Right drag", "Slide the strip"),
    ],
    "Shots": [
        Command("N", "Add a shot, a layer, a filter...", {"n": lambda w: w.toggle("add")}),
        Command("Drag a shot", "Move it in the order"),
        Command("Drag its edge", "Ripple; roll with Shift"),
        Command("X", "Split it at the playhead", {"x": _split}),
        Command(
            "Ctrl+D",
            "Duplicate it",
            {"ctrl+d": lambda w: arranging.duplicate(w.session, w.session.shot)},
        ),
        Command(
            "Ctrl+Delete",
            "Delete it",
            {"ctrl+delete": lambda w: arranging.delete(w.session, w.session.shot)},
        ),
        Command("M, Ctrl or Alt+drag", "Snapping on or off", {"m": _toggle_snapping}),
        Command("Right click", "The menu of a shot or a key"),
    ],
    "Window": [
        Command(
            "V, Shift+V",
            "Cycle the debug views",
            {
                "v": lambda w: w.viewport.cycle_view(1),
                "shift+v": lambda w: w.viewport.cycle_view(-1),
            },
        ),
        Command("P", "Frame time by pass", {"p": lambda w: w.viewport.toggle_profile()}),
        Command("Tab", "Hide the panels", {"tab": lambda w: w.toggle("bare")}),
        Command(
            "F", "Fullscreen", dict.fromkeys(("f", "f11"), lambda w: w.window.toggle_fullscreen())
        ),
        Command("H, F1", "This help", dict.fromkeys(("h", "f1"), lambda w: w.toggle("help"))),
        Command("Esc, Ctrl+Q", "Quit", {"ctrl+q": lambda w: w.ask_to_quit()}),
    ],
    "Picture": [
        Command("W A S D, Q E", "Fly; faster with Shift"),
        Command("Drag", "Orbit the target"),
        Command("Right drag", "Look round"),
        Command("Middle drag", "Slide sideways"),
        Command("Wheel", "Approach the target"),
        Command("Double click", "Aim and focus on a surface"),
        Command("Click, then drag", "Choose a layer and move it"),
    ],
    "Values": [
        Command(
            "Enter, Ctrl+S",
            "Write the changes",
            dict.fromkeys(
                ("return", "enter", "ctrl+s"), lambda w: tuning.write_constants(w.session)
            ),
        ),
        Command(
            "Shift+Enter",
            "Write them for all that share them",
            dict.fromkeys(
                ("shift+return", "shift+enter"),
                lambda w: tuning.write_constants(w.session, Scope.ALL),
            ),
        ),
        Command(
            "K, Shift+K",
            "Key them; unsnapped with Shift",
            {
                "k": lambda w: tuning.write_keys(w.session),
                "shift+k": lambda w: tuning.write_keys(w.session, is_snapped=False),
            },
        ),
        Command(
            "Delete",
            "Remove the selected keys",
            dict.fromkeys(("delete", "backspace"), lambda w: w.remove_keys()),
        ),
        Command(
            "Ctrl+A", "Select all of a value's keys", {"ctrl+a": lambda w: w.select_all_keys()}
        ),
        Command("R", "Drop this shot's changes", {"r": lambda w: w.session.revert()}),
        Command("Right click a name", "Drop that change"),
        Command("Ctrl+click", "Type a number"),
        Command("Ctrl+Z", "Undo a write", {"ctrl+z": lambda w: w.session.undo()}),
        Command(
            "Ctrl+Shift+Z",
            "Redo it",
            dict.fromkeys(("ctrl+shift+z", "ctrl+y"), lambda w: w.session.redo()),
        ),
    ],
}
BY_CHORD = {
    chord: command for group in COMMANDS.values() for command in group for chord in command.actions
}


def press(workspace: Workspace, chord: str) -> None:
    """Do what a key does. The question about quitting takes all keys while it is asked."""
    with workspace.reporting():
        if "quit" not in workspace.open:
            BY_CHORD[chord].actions[chord](workspace)
        elif chord in ("return", "enter", "d", "escape"):
            workspace.open.discard("quit")
            if chord in ("return", "enter"):
                tuning.write_all(workspace.session)
            workspace.is_running = chord == "escape"


def chord_of(event: pygame.Event) -> str:
    held = [name for name, mask in MODIFIERS.items() if event.mod & mask]
    return "+".join([*held, pygame.key.name(event.key)])
