import pytest
from PIL import Image, ImageEnhance, ImageFilter, ImageOps

from phylo_core import analyze
from planted import photo

LANCZOS = Image.Resampling.LANCZOS
EDITS = {
    "JPEG 93 → 75": lambda image: image,
    "Cropped 10% left and 25% bottom": lambda image: image.crop((60, 0, 600, 300)),
    "Scaled to 50%": lambda image: image.resize((300, 200), LANCZOS),
    "Scaled to 80% in width and 50% in height": lambda image: image.resize((480, 200), LANCZOS),
    "Mirrored left to right": ImageOps.mirror,
    "Rotated 90° anticlockwise": lambda image: image.transpose(Image.Transpose.ROTATE_90),
    "Margin added 10% top": lambda image: ImageOps.expand(image, (0, 40, 0, 0), "white"),
    "Brightness +8%": lambda image: image.point(lambda level: level + 20),
    "Contrast −20%": lambda image: image.point(lambda level: round(127.5 + 0.8 * (level - 127.5))),
    "Gamma 1.30": lambda image: image.point(lambda level: round(255 * (level / 255) ** (1 / 1.3))),
    "Saturation −40%": lambda image: ImageEnhance.Color(image).enhance(0.6),
    "Made greyscale": ImageOps.grayscale,
    "Blurred": lambda image: image.filter(ImageFilter.GaussianBlur(0.8)),
    "Sharpened": lambda image: image.filter(ImageFilter.UnsharpMask(1, 80, 0)),
}


def changes_of(edit, folder):
    photo("coffee", 600).save(folder / "parent.jpg", quality=93)
    edit(Image.open(folder / "parent.jpg")).save(folder / "child.jpg", quality=75)
    analysis = analyze(folder)
    parent = [image.name for image in analysis.images].index("parent.jpg")
    return analysis.changes[parent, 1 - parent]


@pytest.mark.parametrize("words", EDITS)
def test_an_edit_is_put_in_words_and_nothing_else_is(words, tmp_path):
    expected = words if words.startswith("JPEG") else f"{words}, JPEG 93 → 75"
    assert changes_of(EDITS[words], tmp_path).summary == expected


def test_a_slight_turn_is_measured(tmp_path):
    changes = changes_of(lambda image: image.rotate(-2.5, Image.Resampling.BICUBIC), tmp_path)
    assert "rotated 2.5° clockwise" in changes.summary.lower()
    assert not changes.regions


def test_the_matrix_is_right_to_a_tenth_of_a_pixel(tmp_path):
    changes = changes_of(
        lambda image: image.resize((400, 300), LANCZOS, (50, 20, 550, 395)), tmp_path
    )
    for x, y in ((50, 20), (550, 395)):
        expected = (x - 50) * 0.8 - 0.5, (y - 20) * 0.8 - 0.5
        assert (changes.matrix @ [x - 0.5, y - 0.5, 1])[:2] == pytest.approx(expected, abs=0.1)
