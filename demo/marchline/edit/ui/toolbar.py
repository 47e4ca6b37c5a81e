"""The row of buttons above the strip, and the status line below it."""

from dataclasses import replace

from slimgui import imgui

from marchline.edit.snapping import Snap
from marchline.edit.snapshot import Scope
from marchline.edit.ui import theme
from marchline.edit.ui.commands import press
from marchline.edit.ui.theme import MARGIN, Box
from marchline.edit.ui.workspace import Workspace
from marchline.timeline.timing import format_time

ROOMY = 940  # points: a narrower window leaves out the count of bars
MENU_WIDTH, NARROW_MENU_WIDTH = 104, 58


def show_toolbar(workspace: Workspace) -> None:
    session, playhead, width = workspace.session, workspace.playhead, imgui.get_window_width()
    _key_button(
        workspace, "Pause###play" if playhead.is_playing else "Play###play", "space", width=54
    )
    _key_button(workspace, "Loop", "l", lit=bool(playhead.loop))
    theme.text(format_time(playhead.seconds))
    if (tempo := session.timeline.tempo) and width > ROOMY:
        beat = round(tempo.beat_at(playhead.seconds), 4)
        bar = int(tempo.bar_of(beat) // 1)
        imgui.same_line(185)
        theme.text(f"bar {bar}, beat {beat - tempo.beat_of(bar):.2f}", theme.DIM)

    names = "Add", "Write", "Key", "Revert", "Undo", "More"
    length = sum(imgui.calc_text_size(name)[0] + 22 for name in names) + 2 * _menu_width() + 6
    imgui.same_line(max(width - MARGIN - length, 180))
    is_changed = bool(session.changes.of(session.shot))
    _key_button(workspace, "Add", "n")
    _snap_menu(workspace)
    _scope_menu(workspace)
    _key_button(workspace, "Write", "return", enabled=is_changed, lit=is_changed)
    _key_button(workspace, "Key", "k", enabled=is_changed or bool(session.setting), lit=is_changed)
    _key_button(workspace, "Revert", "r", enabled=is_changed or bool(session.changes.orphans))
    _key_button(workspace, "Undo", "ctrl+z", enabled=bool(session.project.done))
    _more_menu(workspace)


def show_status(workspace: Workspace, box: Box) -> None:
    text, color = _advice(workspace)
    activity = "    ".join(workspace.activities)
    draw, right = imgui.get_window_draw_list(), box.right - imgui.calc_text_size(activity)[0]
    if box.left + imgui.calc_text_size(text)[0] < right - MARGIN:
        draw.add_text((right, box.top), theme.DIM, activity)
    draw.add_text(box[:2], color, text)


def _advice(workspace: Workspace) -> tuple[str, int]:
    session, playhead = workspace.session, workspace.playhead
    if workspace.readout:
        return workspace.readout, theme.ACCENT
    if session.notice:
        return session.notice, theme.ERROR if session.notice_is_refusal else theme.TEXT
    if changes := session.changes.of(session.shot):
        snapshot, shot = session.snapshot, session.shot
        here, everywhere = (
            snapshot.place(shot, [*changes], scope) for scope in (session.scope, Scope.ALL)
        )
        shared = f", or Shift+Enter to {everywhere}, for all that share it" * (everywhere != here)
        return f"Enter writes to {here}{shared}. K makes keys, and R reverts.", theme.CHANGED
    if workspace.hint:
        return workspace.hint, theme.DIM
    for orphan in session.changes.orphans:
        return f"The change to {orphan} is kept until that is back. R drops it.", theme.CHANGED
    if playhead.is_in_transition and not (session.is_solo or playhead.is_playing):
        return f"In the transition into {session.shot.name}. A change shows it alone.", theme.DIM
    return "Save a file to see it here. Drag to orbit, W A S D to fly, H for help.", theme.DIM


def _key_button(
    workspace: Workspace,
    label: str,
    chord: str,
    enabled: bool = True,
    lit: bool = False,
    width: float = 0,
) -> None:
    if theme.button(label, enabled=enabled, lit=lit, width=width):
        press(workspace, chord)


def _menu_width() -> float:
    return MENU_WIDTH if imgui.get_window_width() > 760 else NARROW_MENU_WIDTH


def _menu(workspace: Workspace, names: list[str], current: int, hint: str) -> int:
    imgui.set_next_item_width(_menu_width())
    chosen = imgui.combo(f"##{hint}", current, [*map(theme.literal, names)], 16)[1]
    if imgui.is_item_hovered():
        workspace.hint = hint
    imgui.same_line()
    return chosen


def _snap_menu(workspace: Workspace) -> None:
    session, snap = workspace.session, workspace.session.snap
    choices = {"no snap": replace(snap, is_on=False), "grid": Snap()}
    if session.timeline.tempo:
        choices["triplets"] = Snap(triplets=True)
    for name in session.timeline.parts.used:
        choices[f"{name} notes"] = replace(snap, is_on=True, part=name)
    snaps = [*choices.values()]
    hint = "What drags and new keys snap to. Hold Ctrl or Alt to drag freely."
    current = snaps.index(snap) if snap in snaps else 1
    if (chosen := _menu(workspace, [*choices], current, hint)) != current:
        session.snap = snaps[chosen]


def _scope_menu(workspace: Workspace) -> None:
    session = workspace.session
    scopes = {"this shot": Scope.SCENE, "all shots": Scope.ALL}
    if session.shot.origin.scene is not None:
        scopes = {"this shot": Scope.SHOT, "its scene": Scope.SCENE, "all shots": Scope.ALL}
    current = [*scopes.values()].index(session.scope) if session.scope in scopes.values() else 0
    hint = (
        "Who gets a value that comes from a scene, the defaults or an anchor, when it is written."
    )
    imgui.push_style_color(
        imgui.Col.TEXT, theme.CHANGED if session.scope is Scope.ALL else theme.TEXT
    )
    chosen = _menu(workspace, [*scopes], current, hint)
    imgui.pop_style_color()
    if chosen != current:
        session.scope = [*scopes.values()][chosen]


def _more_menu(workspace: Workspace) -> None:
    if imgui.button("More"):
        imgui.open_popup("more")
    if not imgui.begin_popup("more"):
        return
    viewport = workspace.viewport
    for label, chord in {"Redo": "ctrl+shift+z", "Frame time by pass": "p", "Help": "h"}.items():
        if imgui.menu_item(label, chord.title())[0]:
            press(workspace, chord)
    workspace.rolls = imgui.menu_item("Roll shots' edges", "Shift", workspace.rolls)[1]
    imgui.separator_text("View")
    for view in viewport.views:
        if imgui.menu_item(view or "picture", None, view == viewport.view)[0]:
            viewport.view = view
    imgui.end_popup()
