"""A small forest to try Phylo on, made from the bundled photos."""

from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps

from phylo_resources import FONTS, PHOTOS

Edit = Callable[[Image.Image], Image.Image]


def _caption(image: Image.Image) -> Image.Image:
    font = ImageFont.truetype(FONTS / "Inter-SemiBold.otf", image.width // 11)
    place = (image.width / 2, image.height * 0.9)
    ImageDraw.Draw(image).text(
        place, "BREAKING NEWS", "white", font, "mm", stroke_width=2, stroke_fill=0
    )
    return image


def _scaled(factor: float) -> Edit:
    return lambda image: ImageOps.scale(image, factor, Image.Resampling.LANCZOS)


def _cropped(*border: int) -> Edit:
    return lambda image: ImageOps.crop(image, border)


def _tilted(image: Image.Image) -> Image.Image:
    return ImageOps.crop(image.rotate(3, Image.Resampling.BICUBIC), 18)


# Each file's parent (or bundled photo), its edit and its quality.
FOREST: dict[str, tuple[str, Edit, int]] = {
    "astronaut.jpg": ("astronaut.webp", Image.Image.copy, 92),
    "astronaut-post.jpg": ("astronaut.jpg", _scaled(0.85), 80),
    "astronaut-meme.jpg": ("astronaut-post.jpg", _caption, 75),
    "astronaut-repost.jpg": ("astronaut-meme.jpg", _scaled(0.75), 60),
    "astronaut-mirror.jpg": ("astronaut-post.jpg", ImageOps.mirror, 85),
    "astronaut-crop.jpg": ("astronaut.jpg", _cropped(70, 10, 110, 170), 82),
    "astronaut-grey.jpg": ("astronaut-crop.jpg", ImageOps.grayscale, 78),
    "coffee.jpg": ("coffee.webp", Image.Image.copy, 90),
    "coffee-tilted.jpg": ("coffee.jpg", _tilted, 84),
    "coffee-framed.jpg": ("coffee-tilted.jpg", lambda i: ImageOps.expand(i, 30, "white"), 80),
    "coffee-dark.jpg": ("coffee.jpg", lambda i: ImageEnhance.Brightness(i).enhance(0.75), 70),
    "coffee-small.png": ("coffee-dark.jpg", _scaled(0.6), 100),
    "cat.jpg": ("cat.webp", Image.Image.copy, 90),
    "cat-sharp.jpg": ("cat.jpg", lambda i: i.filter(ImageFilter.UnsharpMask(1, 120, 0)), 80),
    "cat-vivid.jpg": ("cat.jpg", lambda i: ImageEnhance.Color(i).enhance(1.5), 72),
    "rocket.jpg": ("rocket.webp", Image.Image.copy, 88),
}


def make_sample(folder: Path) -> dict[str, str | None]:
    """Write the sample's files into a folder, and return each one's true parent."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, (source, edit, quality) in FOREST.items():
        with Image.open((folder if source in FOREST else PHOTOS) / source) as image:
            edit(image.convert("RGB")).save(folder / name, quality=quality)
    return {name: source if source in FOREST else None for name, (source, *_) in FOREST.items()}
