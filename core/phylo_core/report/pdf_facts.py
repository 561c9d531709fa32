"""All that the PDF says about an analysis, as plain data. The template words and arranges it."""

import json
import platform
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from datetime import UTC, datetime
from functools import partial
from importlib import import_module

from phylo_core.analysis import Analysis
from phylo_core.arrays import Box
from phylo_core.case.case import Case
from phylo_core.case.memo import provenance
from phylo_core.case.records import Details, Note
from phylo_core.case.review import Reviewed
from phylo_core.images.files import printable
from phylo_core.report import sentences
from phylo_core.report.contents import Contents
from phylo_core.report.pdf_forest import Drawing, outline
from phylo_core.report.phrases import counted, moment, tally
from phylo_core.report.redaction import scrubber, without_names
from phylo_core.report.typesetting import Facts
from phylo_core.settings import ALGORITHMS, METHODS, Settings
from phylo_core.version import VERSION
from phylo_resources import MODELS

ERROR_RATES = MODELS / "error_rates.json"
LIBRARIES = {
    "NumPy": "numpy",
    "Numba": "numba",
    "OpenCV": "cv2",
    "Pillow": "PIL",
    "pillow-heif": "pillow_heif",
    "simplejpeg": "simplejpeg",
    "typst": "typst",
}


def facts(
    analysis: Analysis,
    contents: Contents | None = None,
    details: Details | None = None,
    case: Case | None = None,
) -> Facts:
    """What `contents` leaves out never reaches the template."""
    result, contents = Reviewed.of(analysis), contents or Contents()
    scrub = str if contents.paths else scrubber(result)
    result = result if contents.paths else without_names(result)
    drawing, made_by = Drawing(result), (case.provenance if case else None) or provenance()
    relations = sentences.relations(result, drawing.titles)
    return drawing.facts(cut=True) | {
        "version": VERSION,
        "made-with": made_by["Phylo"],
        "contents": asdict(contents),
        "details": _fields(details or Details(), scrub),
        "analysed": moment(result.finished),
        "exported": moment(datetime.now(UTC)),
        "tally": tally(result),
        "method": result.settings.method,
        "known-trees": result.settings.trees is not None,
        "algorithms": [{"key": key, "name": ALGORITHMS[key]} for key in result.forests],
        "findings": list(Counter(title for title, *_ in relations).items()),
        "relations": [
            [title, sentence]
            for title, _, sentence in relations
            if title not in {sentences.PASTED, sentences.SHARED_REGION}
        ],
        "regions": _regions(result, drawing.titles),
        "overrides": [
            [
                made.number,
                moment(made.time),
                sentences.override(result, made, drawing.titles),
                _lines(made.reason),
            ]
            for made in result.overrides
        ],
        "notes": _notes(result, drawing, case.notes, scrub) if case and contents.notes else [],
        "log": [
            [moment(entry.time), entry.action, entry.detail if contents.paths else ""]
            for entry in (case.log if case and contents.log else ())
        ],
        "skipped": [[printable(file.name), printable(file.reason)] for file in result.skipped],
        "settings": _settings(result.settings),
        "software": _software(),
        "provenance": list(made_by.items()),
        "error-rates": _error_rates(result.settings.method, made_by),
    }


def _regions(result: Reviewed, names: list[str]) -> list[Facts]:
    def region(title: str, sentence: str, *ends: tuple[int, Box]) -> Facts:
        return {
            "title": title,
            "sentence": sentence,
            "directed": title == sentences.PASTED,
            "ends": [
                {"node": node, "box": box, "outline": outline(box, result.images[node])}
                for node, box in ends
            ],
        }

    pasted, shared = partial(region, sentences.PASTED), partial(region, sentences.SHARED_REGION)
    return [
        pasted(sentences.donor(d, names), (d.source, d.source_box), (d.target, d.target_box))
        for d in result.donors
    ] + [
        shared(sentences.overlap(result, o, names), (o.one, o.one_box), (o.other, o.other_box))
        for o in result.overlaps
    ]


def _notes(
    result: Reviewed, drawing: Drawing, notes: dict[str, Note], scrub: Callable[[str], str]
) -> list[Facts]:
    return [
        {"node": node, "name": printable(file.name), "fields": _fields(note, scrub)}
        for node in drawing.numbers
        for file in {f.sha256: f for f in (*result.copies[node], result.images[node])}.values()
        if (note := notes.get(file.sha256))
    ]


def _fields(record: Details | Note, scrub: Callable[[str], str]) -> dict[str, str]:
    """A reference such as "CR/14" only looks like a path."""
    return {
        sentences.FIELDS[key]: _lines(text if key == "reference" else scrub(text))
        for key, text in asdict(record).items()
        if text
    }


def _lines(text: str) -> str:
    return "\n".join(map(printable, text.expandtabs().splitlines()))


def _error_rates(method: str, made_by: dict[str, str]) -> Facts:
    """The figures belong to one method and one model."""
    rates = json.loads(ERROR_RATES.read_bytes())

    def share(wrong: int, total: int) -> str:
        return f"{wrong:,} of {total:,}" + (f" ({wrong / total:.1%})" if total else "")

    rows = [
        [
            it["name"],
            "Synthetic" if it["synthetic"] else "Real",
            share(it["wrong"], it["images"]),
            share(it["sure_wrong"], it["sure"]),
        ]
        for it in rates["conditions"]
    ]
    return {
        "rows": rows if rates["method"] == method else [],
        "same-model": made_by["Model"] == provenance()["Model"],
    }


def _settings(settings: Settings) -> list[tuple[str, str]]:
    gamma = None if settings.trees else settings.gamma_used
    voters = (f"{ALGORITHMS[key]} ({counted(n, 'vote')})" for key, n in settings.voters.items())
    return [
        ("Method", f"{METHODS[settings.method]} (“{settings.method}”)"),
        ("Number of trees", f"{settings.trees}, set by the user" if settings.trees else "not set"),
        ("Stop rule γ", "not used" if gamma is None else f"{gamma:g} standard deviations"),
        ("Rounds of voting", f"{settings.rounds:,}"),
        ("Noise", f"±{100 * settings.noise_used:g}% of the costs’ standard deviation"),
        ("Voters", ", ".join(voters)),
    ]


def _software() -> list[tuple[str, str]]:
    libraries = [(name, import_module(module).__version__) for name, module in LIBRARIES.items()]
    system = f"{platform.system()} {platform.machine()}"
    return [
        ("Phylo", VERSION),
        ("Python", f"{platform.python_version()} on {system}"),
        ("Libraries", ", ".join(map(" ".join, libraries))),
    ]
