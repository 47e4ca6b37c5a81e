"""Pictures that build on earlier ones, kept a function of time by replaying their steps."""

from marchline.render.feedback.history import History
from marchline.render.feedback.steps import needs_full_size, replay_from, warm_up_plan

__all__ = ["History", "needs_full_size", "replay_from", "warm_up_plan"]
