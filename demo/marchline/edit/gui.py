"""Dear ImGui in a window: pygame's events in, moderngl's triangles out."""

import contextlib
import ctypes
import time
from pathlib import Path

import moderngl
import numpy as np
import pygame
from numpy.typing import NDArray
from slimgui import imgui

from marchline.edit.ui import theme
from marchline.play import Window

SHADERS = Path(__file__).with_name("shaders")
LONGEST_FRAME = 0.04  # seconds
BUTTONS = {pygame.BUTTON_LEFT: 0, pygame.BUTTON_RIGHT: 1, pygame.BUTTON_MIDDLE: 2}
# The keys that a text field needs. The editor's own keys do not go through Dear ImGui.
KEYS = {
    **{
        getattr(pygame, f"K_{name}"): imgui.Key[f"KEY_{name.upper()}"]
        for name in ("TAB", "HOME", "END", "DELETE", "BACKSPACE", "ESCAPE", *"acvxyz")
    },
    pygame.K_LEFT: imgui.Key.KEY_LEFT_ARROW,
    pygame.K_RIGHT: imgui.Key.KEY_RIGHT_ARROW,
    pygame.K_UP: imgui.Key.KEY_UP_ARROW,
    pygame.K_DOWN: imgui.Key.KEY_DOWN_ARROW,
    pygame.K_RETURN: imgui.Key.KEY_ENTER,
    pygame.K_KP_ENTER: imgui.Key.KEY_KEYPAD_ENTER,
}
MODIFIERS = {
    pygame.KMOD_CTRL: imgui.Key.MOD_CTRL,
    pygame.KMOD_SHIFT: imgui.Key.MOD_SHIFT,
    pygame.KMOD_ALT: imgui.Key.MOD_ALT,
    pygame.KMOD_GUI: imgui.Key.MOD_SUPER,
}
CURSORS = {
    imgui.MouseCursor.TEXT_INPUT: pygame.SYSTEM_CURSOR_IBEAM,
    imgui.MouseCursor.RESIZE_EW: pygame.SYSTEM_CURSOR_SIZEWE,
    imgui.MouseCursor.RESIZE_NS: pygame.SYSTEM_CURSOR_SIZENS,
    imgui.MouseCursor.RESIZE_ALL: pygame.SYSTEM_CURSOR_SIZEALL,
}


class Gui:
    def __init__(self, window: Window) -> None:
        self._window, gl = window, window.gl
        self._context = imgui.create_context()
        self._io = io = imgui.get_io()
        io.ini_filename = None
        io.backend_flags |= imgui.BackendFlags.RENDERER_HAS_TEXTURES
        io.config_input_text_cursor_blink = False  # so that nothing changes without an event
        # For a touch screen Dear ImGui delays a press until the frame after a move. Without that,
        # a tab misses a click that comes in the same frame as the move onto it.
        io.add_mouse_source_event(imgui.MouseSource.TOUCH_SCREEN)
        theme.apply()
        vertex, fragment = (SHADERS / f"gui_{stage}.glsl" for stage in ("vertex", "fragment"))
        self._program = gl.program(vertex.read_text(), fragment.read_text())
        self._vertices, self._indices = (gl.buffer(reserve=4, dynamic=True) for _ in range(2))
        content = [(self._vertices, "2f 2f 4f1", "position", "uv", "color")]
        self._triangles = gl.vertex_array(self._program, content, self._indices, imgui.INDEX_SIZE)
        self._textures: dict[int, moderngl.Texture] = {}
        self._begun, self._cursor = time.perf_counter(), pygame.SYSTEM_CURSOR_ARROW
        self.slept = 0.0  # seconds in which no frame has been drawn

    def feed(self, event: pygame.Event) -> None:
        io = self._io
        match event.type:
            case pygame.MOUSEMOTION:
                io.add_mouse_pos_event(*event.pos)
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP if event.button in BUTTONS:
                io.add_mouse_pos_event(*event.pos)
                io.add_mouse_button_event(
                    BUTTONS[event.button], event.type == pygame.MOUSEBUTTONDOWN
                )
            case pygame.MOUSEWHEEL:
                io.add_mouse_wheel_event(-event.precise_x, event.precise_y)
            case pygame.TEXTINPUT if io.want_text_input:
                io.add_input_characters_utf8(event.text)
            case pygame.KEYDOWN | pygame.KEYUP:
                for mask, modifier in MODIFIERS.items():
                    io.add_key_event(modifier, bool(event.mod & mask))
                if event.key in KEYS and (io.want_text_input or event.type == pygame.KEYUP):
                    io.add_key_event(KEYS[event.key], event.type == pygame.KEYDOWN)
            case pygame.WINDOWFOCUSGAINED | pygame.WINDOWFOCUSLOST:
                io.add_focus_event(event.type == pygame.WINDOWFOCUSGAINED)

    @property
    def density(self) -> float:
        """Pixels to a point."""
        return self._window.size[0] / max(self._window.handle.size[0], 1)

    def begin(self) -> None:
        io, now = self._io, time.perf_counter()
        io.display_size = self._window.handle.size
        io.display_framebuffer_scale = (self.density,) * 2
        # A frame that is slow, as when it compiles, must not split a double click in two.
        io.delta_time = max(min(now - self._begun, self.slept + LONGEST_FRAME), 1e-6)
        self._begun, self.slept = now, 0.0
        imgui.new_frame()  # type: ignore[no-untyped-call]

    def draw(self) -> None:
        cursor = CURSORS.get(imgui.get_mouse_cursor(), pygame.SYSTEM_CURSOR_ARROW)
        if cursor != self._cursor:
            self._cursor = cursor
            with contextlib.suppress(pygame.error):  # not every video driver has cursors
                pygame.mouse.set_cursor(cursor)
        imgui.render()
        data, gl, target = imgui.get_draw_data(), self._window.gl, self._window.target
        for texture in data.textures or ():
            self._update(texture)
        width, height = self._window.size
        target.viewport = target.scissor = 0, 0, width, height
        target.use()
        target.clear(*theme.rgba(theme.PANEL))
        gl.enable_only(moderngl.BLEND)
        gl.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
        self._program["windowSize"] = self._io.display_size
        data.scale_clip_rects(data.framebuffer_scale)
        for batch in data.commands_lists:
            _fill(self._vertices, batch.vtx_buffer_data, batch.vtx_buffer_size * imgui.VERTEX_SIZE)
            _fill(self._indices, batch.idx_buffer_data, batch.idx_buffer_size * imgui.INDEX_SIZE)
            for command in batch.commands:
                left, top, right, bottom = map(round, command.clip_rect)
                target.scissor = left, height - bottom, max(right - left, 0), max(bottom - top, 0)
                self._textures[command.tex_ref.get_tex_id()].use()
                self._triangles.render(vertices=command.elem_count, first=command.idx_offset)

    def name_of(self, texture: moderngl.Texture) -> int:
        """The number by which a draw list can show a texture."""
        self._textures[texture.glo] = texture
        return texture.glo

    def upload(self, pixels: NDArray[np.uint8], name: int = 0) -> int:
        """RGB pixels into the texture with that number, or into a new one."""
        height, width, _ = pixels.shape
        name = name or self.name_of(self._window.gl.texture((width, height), 3))
        self._textures[name].write(pixels)
        return name

    def close(self) -> None:
        imgui.destroy_context(self._context)

    def _update(self, atlas: imgui.TextureData) -> None:
        if atlas.status == imgui.TextureStatus.WANT_CREATE:
            atlas.set_tex_id(self.name_of(self._window.gl.texture((atlas.width, atlas.height), 4)))
        if atlas.status in (imgui.TextureStatus.WANT_CREATE, imgui.TextureStatus.WANT_UPDATES):
            self._textures[atlas.get_tex_id()].write(atlas.get_pixels())
            atlas.set_status(imgui.TextureStatus.OK)
        elif atlas.status == imgui.TextureStatus.WANT_DESTROY and atlas.unused_frames:
            self._textures.pop(atlas.get_tex_id()).release()
            atlas.set_tex_id(0)
            atlas.set_status(imgui.TextureStatus.DESTROYED)


def _fill(buffer: moderngl.Buffer, address: int, size: int) -> None:
    buffer.orphan(max(size, 4))
    buffer.write(ctypes.string_at(address, size))
