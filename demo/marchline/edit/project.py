"""The files being edited: the last good timeline, what is wrong now, and writes to undo."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from marchline.edit.files import Watcher, encoded_like, swap
from marchline.edit.snapshot import Snapshot
from marchline.edit.sound import Sound
from marchline.edit.text.document import Document
from marchline.errors import MarchlineError, raise_all
from marchline.files import decoded, read_file
from marchline.timeline import Draft, Timeline, read_draft
from marchline.timeline.document import MAX_BYTES
from marchline.timeline.loading import LONE_SHADER_SECONDS
from marchline.timeline.passes.export import is_export
from marchline.timeline.rocket import Track, exported
from marchline.timeline.shaders import SUFFIXES


class Write(NamedTuple):
    before: bytes
    after: bytes
    what: str


class Project:
    snapshot: Snapshot
    mistakes: list[MarchlineError]
    warnings: list[MarchlineError]

    def __init__(
        self, path: Path, plugins: Iterable[Path] = (), tracks: Mapping[str, Track] | None = None
    ) -> None:
        self.path, self.plugins, self._tracks = path, tuple(plugins), tracks
        self.watcher, self.sound = Watcher(), Sound()
        self.done: list[Write] = []
        self.undone: list[Write] = []
        self.is_own_write = False  # whether the timeline was last changed from here
        self._files: set[Path] = set()
        draft, saved = self._load()
        if not draft.timeline:
            raise_all(draft.mistakes)
        assert draft.timeline
        self._adopt(draft.timeline, self._document(draft, saved), saved)

    @property
    def timeline(self) -> Timeline:
        return self.snapshot.timeline

    def refresh(self) -> bool:
        """Follow saves, and say whether anything is new. Mistakes leave the timeline as it was."""
        if self.watcher.saved():
            self.reload()
            return True
        if self.sound.has_arrived():
            self.snapshot = replace(self.snapshot, timeline=self._with_sound(self.timeline))
            return True
        return False

    def reload(self) -> None:
        draft, saved = self._load()
        if draft.timeline and not draft.mistakes:
            self._adopt(draft.timeline, self._document(draft, saved), saved)

    def check_writable(self) -> None:
        for mistake in self.mistakes:
            name = mistake.position.file.name if mistake.position else "the timeline"
            raise MarchlineError(f"Mend {name} first.")

    def write(
        self, document: Document, what: str, check: Callable[[Timeline], object] = bool
    ) -> None:
        """Only if the new text loads and passes the check. A lone effect is given a timeline."""
        self.check_writable()
        path, saved = document.path, self.snapshot.saved
        if saved is None and path.exists():
            raise MarchlineError(f"{path.name} exists already. Open that instead.")
        before = saved or self.snapshot.document.text.encode()
        if document.text == self.snapshot.document.text:
            return
        draft, after = self._draft(path, document), encoded_like(document.text, before)
        if draft.mistakes or not draft.timeline:
            raise MarchlineError(f"That would make a mistake: {draft.mistakes[0].message}")
        check(draft.timeline)
        swap(path, saved, after)
        self.path, self.undone = path, []
        self.done.append(Write(before, after, what))
        self._note(draft)
        self.watcher.accept(path, after)
        self._adopt(draft.timeline, document, after)
        self.is_own_write = True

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

    def _draft(self, path: Path, given: Document | str | None) -> Draft:
        try:
            if isinstance(given, Document):  # which an edit has parsed already, to check itself
                root, mistakes = given.parsed
                raise_all(mistakes)
                return read_draft(
                    path, self.plugins, text=given.text, root=root, tracks=self._tracks
                )
            return read_draft(path, self.plugins, text=given, tracks=self._tracks)
        except MarchlineError as error:  # plugins that clash, or a folder of them that has gone
            return Draft(None, error.mistakes, [], ())

    def _load(self) -> tuple[Draft, bytes | None]:
        self.watcher.look()
        try:
            is_lone_effect = self.path.suffix.lower() in SUFFIXES or is_export(self.path)
            saved = None if is_lone_effect else read_file(self.path, MAX_BYTES)
            text = None if saved is None else decoded(saved)
        except (MarchlineError, UnicodeDecodeError):
            saved = text = None  # the loader has the words for it
        self._note(draft := self._draft(self.path, text))
        return draft, saved

    def _note(self, draft: Draft) -> None:
        self.mistakes, self.warnings = draft.mistakes, draft.warnings
        files = {self.path, *self.plugins, *draft.files}
        if draft.timeline and (rocket := draft.timeline.score.rocket):
            files |= {rocket.path, *exported(rocket.path)}
        if blamed := {error.position.file for error in draft.mistakes if error.position}:
            # The load stopped short, and a file that it never saw, or a new one, may mend it.
            files |= self._files | blamed | {file.parent for file in blamed}
        self._files = files
        self.watcher.watch(files)

    def _document(self, draft: Draft, saved: bytes | None) -> Document:
        if saved is not None:
            return Document(decoded(saved), self.path, draft.root)
        effect = json.dumps(self.path.name, ensure_ascii=False)
        text = f"bpm: 120\nshots:\n  - effect: {effect}\n    duration: {LONE_SHADER_SECONDS}\n"
        return Document(text, self.path.with_suffix(".yaml"))

    def _adopt(self, timeline: Timeline, document: Document, saved: bytes | None) -> None:
        self.sound.want(timeline.music)
        self.is_own_write = False
        self.snapshot = Snapshot(self._with_sound(timeline), document, saved)

    def _with_sound(self, timeline: Timeline) -> Timeline:
        return replace(timeline, score=replace(timeline.score, music=self.sound.music))
