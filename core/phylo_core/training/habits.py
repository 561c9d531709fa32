"""Habits: how the people or sites in one simulated case make each child from its parent."""

from collections.abc import Callable
from random import Random

from phylo_core.arrays import Pixels
from phylo_core.images.resize import size_of
from phylo_core.training import edits, filters, overlays
from phylo_core.training.decoders import decode, decode_otherwise
from phylo_core.training.edits import Edit
from phylo_core.training.encoders import Encoder
from phylo_core.training.resamplers import pick_resizer

Donor = Callable[[Random], Pixels]
Habit = Callable[[bytes, Random], bytes]


def slight(data: bytes, rng: Random) -> bytes:
    """The small changes of shape and tone that the phylogeny papers study."""
    pixels = decode(data)
    for edit, chance in (
        (edits.tilt, 0.35),
        (edits.trim, 0.5),
        (edits.rescale_slightly, 0.5),
        (edits.tone_slightly, 0.9),
    ):
        pixels = edit(pixels, rng) if rng.random() < chance else pixels
    return Encoder.pick(rng, 45, 100, only_jpeg=True).encode(pixels)


def everyday(donor: Donor) -> Habit:
    """What people do to a picture before they pass it on."""

    def habit(data: bytes, rng: Random) -> bytes:
        pixels = decode_otherwise(data, rng) if rng.random() < 0.1 else decode(data)
        pixels = _edited(pixels, rng.choice([0, 1, 1, 1, 2, 2, 2, 3, 3]), donor, rng)
        if rng.random() < 0.05:
            return Encoder("png", 100, 0, 0).encode(pixels)
        lowest, highest = rng.choices([(55, 96), (90, 100), (4, 55)], [16, 2, 1.5])[0]
        return Encoder.pick(rng, lowest, highest).encode(pixels)

    return habit


def one_editor(donor: Donor, rng: Random) -> Habit:
    """One person tries one edit after another, and always saves in the same way."""
    encoder = Encoder.pick(rng, *rng.choice([(70, 95), (88, 100)]))
    themes: list[list[Edit]] = [
        [edits.mirror, edits.turn],
        [edits.shrink, edits.squash, edits.thumbnail, edits.blur, edits.sharpen, edits.tone],
        [edits.tone, edits.curves, edits.saturate, edits.stretch_levels, edits.grey],
        [edits.tone, overlays.sticker, lambda pixels, rng: overlays.paste(pixels, donor(rng), rng)],
    ]
    theme = rng.choice(themes) if rng.random() < 0.5 else []

    def habit(data: bytes, rng: Random) -> bytes:
        if not theme:
            return encoder.encode(_edited(decode(data), 1, donor, rng, evenly=True))
        pixels = rng.choice(theme)(decode(data), rng)
        return encoder.encode(rng.choice(theme)(pixels, rng) if rng.random() < 0.25 else pixels)

    return habit


def retoucher(rng: Random) -> Habit:
    """One person tries bold filters and sizes, in a program that may open pictures its own way."""
    encoder, setting = Encoder.pick(rng, 80, 100, only_jpeg=True), rng.random()
    own_decoder, own_range = rng.random() < 0.4, rng.random() < 0.3
    tools: list[Edit] = [filters.look, filters.punch, filters.smooth, filters.relight]
    tools += [edits.stretch_levels, edits.saturate, edits.denoise, edits.sharpen, edits.blur]
    tools += [edits.blur, edits.shrink, edits.squash, edits.thumbnail]

    def habit(data: bytes, rng: Random) -> bytes:
        pixels = decode_otherwise(data, Random(setting)) if own_decoder else decode(data)
        pixels = filters.through_video_range(pixels) if own_range else pixels
        for tool in rng.sample(tools, rng.choice([1, 1, 1, 2])):
            pixels = tool(pixels, rng)
        return encoder.encode(pixels)

    return habit


def qualities(rng: Random) -> Habit:
    """One encoder at any quality, and no edit."""
    encoder = Encoder.pick(rng, 50, 50)
    kind = rng.choices([encoder.kind, "once jpeg"], [4, 1])[0]
    return lambda data, rng: Encoder(
        kind, rng.randint(2, 100), encoder.subsampling, encoder.variant
    ).encode(decode(data))


def site(side: int, rng: Random) -> Habit:
    """A sharing site: it fits uploads to its own sizes, and saves even its own output again."""
    encoder = Encoder.pick(rng, 60, 96, only_jpeg=rng.random() < 0.6)
    limits = [round(side * edits.log_uniform(rng, 0.2, 1.4)) for _ in range(rng.choice([1, 1, 4]))]
    resize, adaptive = pick_resizer(rng), rng.random() < 0.3
    finishes: list[Edit] = [
        lambda pixels, _: pixels,
        lambda pixels, rng: edits.sharpen(pixels, rng, 0.9),
        edits.curves,
        edits.denoise,
        edits.square,
    ]
    finish, setting = rng.choices(finishes, [14, 4, 1, 0.5, 0.5])[0], rng.random()
    always, own_decoder = rng.random() < 0.15, rng.random() < 0.35

    def habit(data: bytes, rng: Random) -> bytes:
        pixels = decode_otherwise(data, Random(setting)) if own_decoder else decode(data)
        if (factor := rng.choice(limits) / max(pixels.shape)) < 1:
            width, height = (max(16, round(length * factor)) for length in size_of(pixels))
            pixels = resize(pixels, (width, height))
        if factor < 1 or always:
            pixels = finish(pixels, Random(setting))
        return (encoder.near(rng) if adaptive else encoder).encode(pixels)

    return habit


def _edited(
    pixels: Pixels, count: int, donor: Donor, rng: Random, *, evenly: bool = False
) -> Pixels:
    odds: dict[Edit, float] = {
        edits.tilt: 0.8,
        edits.crop: 4,
        edits.shrink: 6,
        edits.enlarge: 1,
        edits.squash: 0.4,
        edits.mirror: 1,
        edits.turn: 0.6,
        edits.tone: 2.5,
        edits.curves: 0.8,
        edits.stretch_levels: 0.5,
        edits.saturate: 1.5,
        edits.grey: 0.7,
        edits.vignette: 0.2,
        edits.denoise: 0.2,
        edits.blur: 0.7,
        edits.sharpen: 1.2,
        edits.grain: 0.1,
        lambda pixels, rng: overlays.paste(pixels, donor(rng), rng): 1.2,
        overlays.mark: 0.8,
        overlays.sticker: 0.5,
        overlays.lettering: 3,
        overlays.frame: 0.7,
        overlays.screenshot: 3,
    }
    weights = [weight**0.5 if evenly else weight for weight in odds.values()]
    chosen = list(dict.fromkeys(rng.choices(list(odds), weights, k=count)))
    for edit in chosen if rng.random() < 0.25 else sorted(chosen, key=list(odds).index):
        pixels = edit(pixels, rng)
    return pixels
