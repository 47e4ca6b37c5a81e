"""A whole demo's plans as one file, which plays with no timeline, plugins or music analysis.

`baking.bake` writes it. `BakedPlan` and `Playback` read it, as the web page does in JavaScript.
docs/internals.md describes the format.
"""

from marchline.baked_plan.playback import Playback
from marchline.baked_plan.reading import BakedPlan

__all__ = ["BakedPlan", "Playback"]
