"""Shader text: declarations, includes, namespacing and line origins. Opens no GL context."""

from marchline.glsl.lexer import Pragma
from marchline.glsl.parts import LIBRARY
from marchline.glsl.shader import Shader, Text, parse_shader, read_code, read_shader, settings
from marchline.glsl.source import Source
from marchline.glsl.uniforms import Uniform, Value, Values

__all__ = [
    "LIBRARY",
    "Pragma",
    "Shader",
    "Source",
    "Text",
    "Uniform",
    "Value",
    "Values",
    "parse_shader",
    "read_code",
    "read_shader",
    "settings",
]
