"""What clips refer to by number: programs, buffers and textures. No name of a folder gets in."""

import hashlib
import re
import weakref
from typing import NamedTuple

from marchline.baked_plan import container
from marchline.baked_plan.container import Json
from marchline.errors import MarchlineError
from marchline.render.plan import SCREEN, Buffer, Program, Share
from marchline.texture import Texture

MAX_BYTES = 2**30  # before compression; a browser must hold them all
DECLARATION = re.compile(r"\buniform\s+(?:(?:high|medium|low)p\s+)?(\w+)([^;]*);")
WHOLE_TYPE = re.compile(r"u?int|bool|[iub]vec\d")


class Declared(NamedTuple):
    """A program's number, and the names in its uniforms' declarations."""

    number: int
    names: frozenset[str]
    whole: frozenset[str]  # integers and switches


class Tables:
    def __init__(self) -> None:
        self.header: Json = {"programs": [], "buffers": [], "textures": []}
        self.data = bytearray()
        self._programs: dict[tuple[str, ...], Declared] = {}
        self._buffers: dict[Buffer, int] = {}
        self._textures: dict[object, int] = {}
        self._seen: weakref.WeakKeyDictionary[Texture, int] = weakref.WeakKeyDictionary()
        self.sources: list[Program] = []  # by number, with the origins of their lines
        self.buffer(SCREEN)  # so that it is number 0

    def program(self, program: Program) -> Declared:
        texts = (program.body.text, *([program.vertex.text] if program.vertex else []))
        if texts not in self._programs:
            found = [
                (name, bool(WHOLE_TYPE.fullmatch(kind)))
                for kind, rest in DECLARATION.findall(re.sub(r"//.*", "", "\n".join(texts)))
                for name in re.findall(r"(?:^|[,\]])\s*([A-Za-z_]\w*)", rest)
            ]
            names, whole = (name for name, _ in found), (name for name, is_it in found if is_it)
            self._programs[texts] = Declared(len(self.sources), frozenset(names), frozenset(whole))
            self.sources.append(program)
            author = program.author and program.author.name
            self.header["programs"].append(
                {"name": program.name, "author": author, "marches": program.marches, "texts": texts}
            )
        return self._programs[texts]

    def buffer(self, buffer: Buffer) -> int:
        if buffer not in self._buffers:
            self._buffers[buffer] = len(self._buffers)
            entry = {"format": buffer.format, "smooth": buffer.smooth, "isState": buffer.is_state}
            size = buffer.size
            entry |= size._asdict() if isinstance(size, Share) else {"size": size}
            self.header["buffers"].append(entry)
        return self._buffers[buffer]

    def texture(self, texture: Texture) -> int:
        if texture not in self._seen:
            pixels = texture.pixels
            entry = {name: getattr(texture, name) for name in ("wrap", "filter", "srgb", "kind")}
            key = hashlib.sha256(pixels.tobytes()).digest(), pixels.shape, *entry.values()
            if key not in self._textures:
                self._textures[key] = len(self._textures)
                entry["pixels"] = container.store(self.data, pixels, is_image=True)
                self.header["textures"].append(entry)
                self.check_size()
            self._seen[texture] = self._textures[key]
        return self._seen[texture]

    def check_size(self) -> None:
        if len(self.data) > MAX_BYTES:
            raise MarchlineError(
                f"The demo's textures and moving values come to more than {MAX_BYTES >> 30} GB."
                " Use smaller images, or fewer copies that move."
            )
