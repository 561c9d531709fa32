import pytest

from phylo_core.images import store
from phylo_core.images.files import File
from phylo_core.images.reader import read
from planted import photo


@pytest.fixture
def three(tmp_path, monkeypatch):
    """Three pictures, of which the store has room for two."""
    monkeypatch.setattr(store, "BUDGET", 0)
    monkeypatch.setattr(store, "LEAST_BUDGET", 2 * 64 * 64 * 3)
    for angle in (0, 90, 180):
        photo(side=64).rotate(angle).save(tmp_path / f"{angle}.png")
    return [read(File(path, path.name))[0] for path in sorted(tmp_path.iterdir())]


def test_pixels_in_use_are_kept_and_the_rest_decoded_again(three):
    pixels = store.PixelStore()
    first = [pixels[picture] for picture in three]
    assert [pixels[p] is before for p, before in zip(three, first, strict=True)] == [
        True,
        True,
        False,
    ]
    assert (pixels[three[2]] == first[2]).all()


def test_released_pixels_make_room(three):
    pixels = store.PixelStore()
    kept = [pixels[picture] for picture in three[:2]]
    pixels.release(three[:1])
    assert pixels[three[2]] is pixels[three[2]]
    assert pixels[three[1]] is kept[1]
