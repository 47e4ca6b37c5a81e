"""The files being edited: the last good timeline, what is wrong now, and writes to undo."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from marchline.edit.files import Watcher, encoded_like, swap
from marchline.edit.sound import Sound
from marchline.edit.writeback import Rewrite
from marchline.errors import MarchlineError, raise_all
from marchline.files import decoded, read_file
from marchline.timeline import Draft, Timeline, read_draft
from marchline.timeline.document import MAX_BYTES
from marchline.timeline.loading import LONE_SHADER_SECONDS
from marchline.timeline.rocket import Track, exported
from marchline.timeline.shaders import SUFFIXES


class Write(NamedTuple):
    before: bytes
    after: bytes
    what: str


class Project:
    timeline: Timeline
    mistakes: list[MarchlineError]
    warnings: list[MarchlineError]

    def __init__(
        self, path: Path, plugins: Iterable[Path] = (), tracks: Mapping[str, Track] | None = None
    ) -> None:
        self.path, self._plugins, self._tracks = path, tuple(plugins), tracks
        self.watcher, self.sound = Watcher(), Sound()
        self.done: list[Write] = []
        self.undone: list[Write] = []
        self._files: set[Path] = set()
        self._read = b""  # the timeline's file, as it was last loaded
        if not (timeline := self._load().timeline):
            raise_all(self.mistakes)
        assert timeline
        self._adopt(timeline)

    @property
    def is_lone_effect(self) -> bool:
        return self.path.suffix.lower() in SUFFIXES

    def refresh(self) -> bool:
        """Follow saves, and say whether anything is new. Mistakes leave the timeline as it was."""
        if self.watcher.saved():
            self.reload()
            return True
        if self.sound.has_arrived():
            self.timeline = self._with_sound(self.timeline)
            return True
        return False

    def reload(self) -> None:
        draft = self._load()
        if draft.timeline and not draft.mistakes:
            self._adopt(draft.timeline)

    def write(self, shot: str, change: Callable[[Rewrite], str], what: str) -> None:
        """A lone effect has no timeline to write to, so it is given one."""
        path, before = self.path, self._read
        if self.is_lone_effect:
            path = path.with_suffix(".yaml")
            if path.exists():
                raise MarchlineError(f"{path.name} exists already. Open that instead.")
            effect = json.dumps(self.path.name, ensure_ascii=False)
            lines = f"bpm: 120\nshots:\n  - effect: {effect}\n    duration: {LONE_SHADER_SECONDS}\n"
            before = lines.encode()
        elif any(mistake.position and mistake.position.file == path for mistake in self.mistakes):
            raise MarchlineError(f"Mend {path.name} first.")
        text = change(Rewrite(decoded(before), shot, lambda text: self._draft(path, text)))
        if (after := encoded_like(text, before)) != before:
            swap(path, None if self.is_lone_effect else before, after)
            self.path, self.undone = path, []
            self.done.append(Write(before, after, what))
            self.reload()

    def undo(self) -> str:
        return self._take_back(self.done, self.undone, "undo")

    def redo(self) -> str:
        return self._take_back(self.undone, self.done, "redo")

    def _take_back(self, source: list[Write], opposite: list[Write], verb: str) -> str:
        if not source:
            raise MarchlineError(f"There is nothing to {verb}.")
        before, after, what = source[-1]
        swap(self.path, after, before)
        source.pop()
        opposite.append(Write(after, before, what))
        self.reload()
        return what

    def _draft(self, path: Path, text: str | None) -> Draft:
        try:
            return read_draft(path, self._plugins, text=text, tracks=self._tracks)
        except MarchlineError as error:  # plugins that clash, or a folder of them that has gone
            return Draft(None, error.mistakes, [], ())

    def _load(self) -> Draft:
        self.watcher.look()
        try:
            self._read = read_file(self.path, MAX_BYTES)
            text = None if self.is_lone_effect else decoded(self._read)
        except (MarchlineError, UnicodeDecodeError):
            text = None  # the loader has the words for it
        draft = self._draft(self.path, text)
        self.mistakes, self.warnings = draft.mistakes, draft.warnings
        files = {self.path, *self._plugins, *draft.files}
        if draft.timeline and (rocket := draft.timeline.score.rocket):
            files |= {rocket.path, *exported(rocket.path)}
        if blamed := {error.position.file for error in draft.mistakes if error.position}:
            # The load stopped short, and a file that it never saw, or a new one, may mend it.
            files |= self._files | blamed | {file.parent for file in blamed}
        self._files = files
        self.watcher.watch(files)
        return draft

    def _adopt(self, timeline: Timeline) -> None:
        self.sound.want(timeline.music)
        self.timeline = self._with_sound(timeline)

    def _with_sound(self, timeline: Timeline) -> Timeline:
        return replace(timeline, score=replace(timeline.score, music=self.sound.music))
