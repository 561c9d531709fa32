"""The commands that need no display. Each writes its files and returns the text to print."""

from argparse import Namespace

import phylo_core
from phylo_core.cli import analyzing, cases, library
from phylo_core.cli.progress import terminal_work
from phylo_core.report import data, output, text


def reconstruct(args: Namespace) -> str:
    costs, names = phylo_core.read_matrix(args.matrix)
    with terminal_work(None) as work:
        result = phylo_core.reconstruct(costs, analyzing.settings(args), work)
    if args.json:
        forests = {"format": data.FORMAT, "forests": data.named_forests(result.forests, names)}
        output.write(args.json, data.encode(forests), [args.matrix])
    return text.reconstruction_text(result, names)


def evaluate(args: Namespace) -> str:
    results = data.read_forests(args.result)
    *_, truth = data.read_forests(args.truth).values()
    return text.scores_text({key: phylo_core.evaluate(results[key], truth) for key in results})


BY_NAME = {
    "analyze": analyzing.analyze,
    "verify": cases.verify,
    "override": cases.override,
    "note": cases.note,
    "case": cases.show,
    "reconstruct": reconstruct,
    "evaluate": evaluate,
    "index": library.index,
    "search": library.search,
}
