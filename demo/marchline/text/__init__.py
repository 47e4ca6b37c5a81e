"""Text in any script, as placed glyphs: ordered by unicode-bidi and shaped by HarfBuzz."""

from marchline.text.font import Font, Glyph
from marchline.text.layout import Layout, lay_out

__all__ = ["Font", "Glyph", "Layout", "lay_out"]
