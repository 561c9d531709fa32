"""Awkward files, through the analysis, search and the report."""

import csv
import errno
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw
from pypdf import PdfReader

from phylo_core import PhyloError, Work, analyze, export, export_pdf
from phylo_core.images.files import find_files, printable
from phylo_core.images.store import PixelStore
from phylo_core.search.indexing import index
from phylo_core.search.searcher import Searcher
from phylo_core.stages.reading import read_files
from planted import photo

PHOTO = photo("coffee", 240)
ODD_NAMES = ["صورة.jpg", "猫 😀.JPG", "caf\udce9.png", "<b>#bold", "=1+1.jpg"]
SKIPPED = {
    "empty.jpg": "The file is empty",
    "page.jpg": "The file is an HTML page, which Phylo does not read",
    "giant.jpg": "The PNM image is larger than the limit of 400 megapixels",
}


def write_copies(folder):
    folder.mkdir()
    for suffix in ("heic", "avif", "webp", "gif", "bmp", "jxl"):
        PHOTO.save(folder / f"copy.{suffix}")
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.Artist] = "<b>#1</b> =1+1"
    sideways = PHOTO.transpose(Image.Transpose.ROTATE_90)
    sideways.save(folder / "turned by tag.jpg", exif=exif)
    sideways.save(folder / "turned in pixels.jpg")
    PHOTO.convert("CMYK").save(folder / "cmyk.jpg")
    PHOTO.convert("L").save(folder / "grey.jpg")
    PHOTO.save(folder / "progressive.jpg", progressive=True, quality=81)
    PHOTO.save(folder / "rgb.jpg", keep_rgb=True)
    PHOTO.save(folder / "stereo.mpo", save_all=True, append_images=[photo("cat")], quality=82)
    Image.fromarray(np.asarray(PHOTO.convert("L")) * np.uint16(257)).save(folder / "deep.tif")
    rounded = PHOTO.convert("RGBA")
    rounded.paste(0, (0, 0, 20, 20))
    rounded.save(folder / "transparent.png")
    for number, name in enumerate(ODD_NAMES):
        PHOTO.save(folder / name, "JPEG", quality=60 + number)
    PHOTO.save(path := folder / "trailer.jpg", quality=90)
    (folder / "cut.jpg").write_bytes((data := path.read_bytes())[: len(data) * 2 // 3])
    path.write_bytes(data + b"\0\0\0\x18ftypmp42")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_copies((folder := tmp_path_factory.mktemp("inputs")) / "copies")
    (folder / "copies" / "loop").symlink_to(folder)
    (folder / "empty.jpg").touch()
    (folder / "page.jpg").write_text("<!doctype html><title>Not found</title>")
    (folder / "giant.jpg").write_text("P6 90000 90000 255 ")
    photo("cat", 240).save(folder / "cat.jpg")
    Image.new("L", (99, 99), 200).save(folder / "flat.png")
    noise = np.random.default_rng(0).integers(199, 202, (99, 99), np.uint8)
    Image.fromarray(noise).save(folder / "nearly flat.png")
    return folder


@pytest.fixture(scope="module")
def copies(folder):
    return {f"copies/{path.name}" for path in (folder / "copies").iterdir() if path.is_file()}


@pytest.fixture(scope="module")
def analysis(folder):
    return analyze([folder, folder / "copies"])


@pytest.fixture(scope="module")
def library(folder, tmp_path_factory):
    path = tmp_path_factory.mktemp("library") / "library"
    return path, index([folder, folder / "copies"], path)


def families(analysis):
    return [
        {file.name for node in family for file in (analysis.images[node], *analysis.copies[node])}
        for family in analysis.families
    ]


def test_every_kind_of_copy_is_in_one_family_and_nothing_else_is(analysis, copies):
    first, *others = families(analysis)
    assert first == copies
    assert sorted(map(list, others)) == [["cat.jpg"], ["flat.png"], ["nearly flat.png"]]
    assert len(analysis.files) == len(copies) + 3


def test_flat_pictures_are_too_plain(analysis):
    plain = {analysis.images[node].name for node in analysis.plain}
    assert plain == {"flat.png", "nearly flat.png"}


def test_a_tag_turns_a_picture_once(analysis):
    turned = next(file for file in analysis.files if "by tag" in file.name)
    for pixels in (turned.preview, turned.load(), turned.load_srgb(), turned.load(240)):
        assert np.abs(pixels.astype(float) - np.asarray(PHOTO)).mean() < 7


def test_bad_files_are_listed_with_the_cause(analysis, library):
    for skipped in (analysis.skipped, library[1].skipped):
        assert {file.name: file.reason for file in skipped} == SKIPPED


def test_a_query_finds_every_kind_of_copy(folder, library, copies):
    with Searcher(library[0]) as searcher:
        (answer,) = searcher.search_files(folder / "copies" / "copy.bmp").answers
    assert sorted(hit.path for hit in answer.hits) == sorted(folder / name for name in copies)
    cut = next(hit for hit in answer.hits if hit.path.name == "cut.jpg")
    assert cut.match.picture.notes[0].startswith("Partial")


def test_every_kind_of_file_can_be_a_query(folder, copies, tmp_path):
    PHOTO.save(original := tmp_path / "original.png")
    index(original, tmp_path / "library")
    with Searcher(tmp_path / "library") as searcher:
        results = searcher.search_files(folder)
    assert {answer.query.picture.name for answer in results.answers if answer.hits} == copies
    assert sum(answer.plain for answer in results.answers) == 2
    assert {file.name: file.reason for file in results.skipped} == SKIPPED


def test_the_report_has_the_names_the_causes_and_the_notes(analysis, tmp_path):
    export_pdf(analysis, tmp_path / "report.pdf")
    pages = PdfReader(tmp_path / "report.pdf").pages
    text = "".join("".join(page.extract_text() for page in pages).split())
    phrases = ["<b>#bold", "=1+1.jpg", r"caf\xe9.png", *SKIPPED.values()]
    notes = ["Partial: the file is cut off", "Frame 1 of 2 was used", "flattened on white"]
    assert [phrase for phrase in phrases + notes if phrase.replace(" ", "") not in text] == []


def test_odd_names_stay_text_in_a_table(analysis, tmp_path):
    export(analysis, tmp_path / "edges.csv", "edges")
    with (tmp_path / "edges.csv").open(encoding="utf-8-sig") as table:
        cells = {cell for row in csv.reader(table) for cell in row}
    assert cells >= {f"copies/{printable(name)}" for name in ODD_NAMES}


@pytest.mark.parametrize(("ink", "background"), [("black", "white"), ("white", "black")])
def test_different_line_art_on_transparency_stays_different(tmp_path, ink, background):
    for seed in range(2):
        points = np.random.default_rng(seed).integers(200, size=24).tolist()
        art = Image.new("LA", (200, 200), ink)
        ImageDraw.Draw(strokes := Image.new("L", art.size)).line(points, 255, 3)
        art.putalpha(strokes)
        art.save(tmp_path / f"{seed}.png")
    analysis = analyze(tmp_path)
    assert (len(analysis.families), analysis.plain) == (2, [])
    assert analysis.images[0].notes == (f"Transparency was flattened on {background}",)


def test_a_file_without_permission_is_listed_and_indexed_once_it_has_it(tmp_path, monkeypatch):
    (folder := tmp_path / "in").mkdir()
    for name in ("cat", "coffee"):
        photo(name, 100).save(folder / f"{name}.jpg")
    real = Path.open

    def refusing(path, *args, **options):  # file modes do not bind an administrator
        if path.name == "cat.jpg":
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path, *args, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", refusing)
        for result in (analyze(folder), index(folder, tmp_path / "library")):
            assert [f.reason for f in result.skipped] == [
                "The file cannot be read: permission denied"
            ]
    assert index(folder, tmp_path / "library").read == 1


def test_results_follow_content_and_not_names_sizes_or_dates(tmp_path):
    PHOTO.save(first := tmp_path / "a.bmp")
    PHOTO.reduce(2).save(tmp_path / "b.jpg")
    before = analyze(tmp_path)
    (tmp_path / "b.jpg").rename(tmp_path / "0")
    renamed = analyze(tmp_path)
    assert renamed.forests["fusion"].tolist() == before.forests["fusion"].tolist()
    status = first.stat()
    photo("cat").resize(PHOTO.size).save(first)
    os.utime(first, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert (len(renamed.families), len(analyze(tmp_path).families)) == (1, 2)
    with pytest.raises(PhyloError, match=r"a\.bmp"):
        export_pdf(renamed, tmp_path / "report.pdf")


def test_one_changed_pixel_in_any_row_makes_another_picture(tmp_path):
    small = PHOTO.reduce(4)
    for row in range(small.height):
        (pixels := np.array(small))[row, 7, 1] ^= 1
        for suffix in ("png", "bmp"):
            Image.fromarray(pixels).save(tmp_path / f"{row}.{suffix}")
    groups, _ = read_files(find_files(tmp_path), PixelStore(), Work())
    assert sorted([int(file.path.stem) for file in group] for group in groups) == [
        [row, row] for row in range(small.height)
    ]
