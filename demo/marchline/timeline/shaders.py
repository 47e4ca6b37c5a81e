"""Effects, filters and transitions: where each uniform's value comes from at each moment."""

from dataclasses import dataclass, replace

from marchline.errors import MarchlineError, Position
from marchline.glsl import Shader, Uniform, Values
from marchline.plugin import Built, Effect, Formula, Option, Shaded
from marchline.plugin.build import Animate
from marchline.timeline.animator import SECTIONS, Animator
from marchline.timeline.document import parse
from marchline.timeline.frame import Instance
from marchline.timeline.images import WHITE, is_image
from marchline.timeline.moment import (
    BANDS,
    CLOCK_NAMES,
    NOTES,
    PLAYBACK,
    RECENT_NOTES,
    Moment,
    Playback,
)
from marchline.timeline.reader import Fields, Reader
from marchline.timeline.settings import Form, Group

NOTES_TAG = "[notes]"
SUFFIXES = (".glsl", ".frag", ".fs", ".fsh")


@dataclass(frozen=True, slots=True)
class Binding:
    """A shader in one shot, with the source of each of its uniforms."""

    name: str
    shader: Shader
    params: Group
    clocked: dict[str, str]  # its uniforms that come from the clock and the music, and from what
    animator: Animator | None
    options: tuple[Option, ...]  # the parameters of its plugin's `build`
    built: Built | None = None  # held, so that a reload of the timeline finds it still alive

    def at(self, moment: Moment) -> tuple[Instance, Values]:
        """The instance, and any camera and look that its plugin suggests."""
        values, animated = self.params.at(moment), self.params.animated
        suggested = {}
        if self.animator:
            result = self.animator(moment[PLAYBACK], values.copy())
            suggested = {name: result.pop(name) for name in SECTIONS if name in result}
            values, animated = values | result, animated.union(result)
        for name, source in self.clocked.items():
            values.setdefault(name, moment[source])
        return Instance(self.shader, values, animated.union(self.clocked)), suggested


@dataclass(frozen=True)
class Blueprint:
    """What every use of a shader shares."""

    item: Shaded
    shader: Shader
    form: Form
    header: Fields  # its default camera and look
    clocked: dict[str, str]
    animator: Animator | None
    built: Built | None = None
    extras: tuple[tuple[Group, str], ...] = ()  # what building adds to the parameters, by prefix
    needed: frozenset[str] = frozenset()  # the images that only the timeline can give

    @property
    def name(self) -> str:
        return self.item.name

    def bind(self, params: Group, position: Position) -> Binding:
        if missing := sorted(self.needed - params.given):
            raise MarchlineError(
                f'{self.name} needs an image for its parameter "{missing[0]}". Give it a file, as'
                f' in "{missing[0]}: photo.png".',
                position,
            )
        animator = self.animator and replace(self.animator, used_at=position)
        for group, prefix in self.extras:
            params = params.joined(group, prefix)
        options = tuple(self.item.options.values())
        return Binding(self.name, self.shader, params, self.clocked, animator, options, self.built)


def read_blueprint(
    reader: Reader,
    item: Shaded,
    shader: Shader,
    fixed: Values,
    named_at: Position,
    animate: Animate | None = None,
) -> Blueprint:
    """`fixed` has the values of the uniforms that a load-time step has set."""
    header: Fields = {}
    if shader.defaults and isinstance(item, Effect | Formula):
        with reader.mistakes:
            root = parse(shader.defaults, shader.path, reader.mistakes)
            header = reader.fields(root, SECTIONS, "an effect's header")
    # A formula's uniforms are known by prefixed names, and are read where the formula is named.
    free = {n: u for n, u in shader.uniforms.items() if n not in fixed}
    clocked = {n: source for n, u in free.items() if (source := _source(u)) is not None}
    own = {name: uniform for name, uniform in free.items() if name == uniform.name}
    parameters = {name: own[name] for name in shader.parameters if name in own}
    images = {n: u for n, u in own.items() if is_image(u) and not n.startswith("iChannel")}
    parameters |= images
    needed = frozenset(() if shader.is_2d else images)
    unset = own.keys() - parameters.keys() - clocked.keys()
    owed = frozenset(() if shader.is_2d else unset)
    notes = [name for name in own if follows_notes(own[name])]
    for name in notes:
        array = own[name]
        if array.type != "vec4" or not array.is_array or array.length > RECENT_NOTES:
            message = f"Declare notes as an array of up to {RECENT_NOTES}: "
            reader.mistakes.add(f'{message}"uniform vec4 {name}[16];".', array.position)
    form = Form(item.name, parameters, options=(*item.options, *notes))
    animator = None
    if isinstance(item, Effect) and (animate := animate or item.animate):
        animator = Animator(item.name, animate, shader, owed, named_at)
        defaults = {name: uniform.default for name, uniform in shader.parameters.items()}
        defaults |= dict.fromkeys(images, WHITE)
        with reader.mistakes:
            trial = animator(Playback(score=reader.score), {**defaults, **fixed})
            needed = needed.difference(trial)
    else:
        for name in owed:
            advice = (
                "A timeline can give an image only to a single sampler2D."
                if "sampler" in own[name].type
                else 'Initialise it to make it a parameter, or #include "clock" for t, time and'
                " beat."
            )
            message = f'Nothing gives the uniform "{name}" a value. {advice}'
            reader.mistakes.add(message, own[name].position)
    extras = ((Group({}, dict(fixed)), ""),) if fixed else ()
    return Blueprint(item, shader, form, header, clocked, animator, extras=extras, needed=needed)


def follows_notes(uniform: Uniform) -> bool:
    return uniform.default is None and NOTES_TAG in uniform.help.lower()


def _source(uniform: Uniform) -> str | None:
    """The name in a Moment that fills a uniform, if any does."""
    if follows_notes(uniform):
        return NOTES
    names = (
        {"bands": BANDS} if uniform.is_array else dict(zip(CLOCK_NAMES, CLOCK_NAMES, strict=True))
    )
    return names.get(uniform.name) if uniform.type == "float" and uniform.default is None else None
