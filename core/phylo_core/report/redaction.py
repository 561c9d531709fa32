"""Taking names and paths out of a result, and out of the analyst's words."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from phylo_core.case.review import Reviewed
from phylo_core.images.reader import Picture

LEFT_OUT = "[left out]"
PATH_OR_ADDRESS = r"\S*[^\W\d][/\\]\S+|(?<!\S)[/\\]\S+|\S+:[/\\]\S+"


def without_names(result: Reviewed) -> Reviewed:
    seen = Counter[str]()

    def renamed(picture: Picture) -> Picture:
        seen[short := picture.sha256[:8]] += 1
        name = f"image-{short}" + (f"-{seen[short]}" if seen[short] > 1 else "")
        return replace(picture, name=name, path=Path(name))

    scrub = scrubber(result)
    images = list(map(renamed, result.images))
    copies = [list(map(renamed, rest)) for rest in result.copies]
    skipped = [
        replace(file, name=f"skipped-{number}", path=Path(), reason=scrub(file.reason))
        for number, file in enumerate(result.skipped, 1)
    ]
    return replace(
        result,
        images=images,
        copies=copies,
        skipped=skipped,
        machine=replace(result.machine, images=images, copies=copies, skipped=skipped),
        overrides=tuple(replace(made, reason=scrub(made.reason)) for made in result.overrides),
    )


def scrubber(result: Reviewed) -> Callable[[str], str]:
    """Blanks the files' names and paths, and any word that looks like a path or an address."""
    files = (*result.files, *result.skipped)
    names = {name for file in files for name in (str(file.path), file.name, file.path.name)}
    names |= {str(file.path.parent) for file in files}
    known = (rf"(?<!\w){re.escape(name)}(?!\w)" for name in sorted(names, key=len, reverse=True))
    pattern = re.compile("|".join([*known, PATH_OR_ADDRESS]), re.IGNORECASE)
    return lambda text: pattern.sub(LEFT_OUT, text)
