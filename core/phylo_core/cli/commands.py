"""The commands that need no display. Each writes its files and returns the text to print."""

from argparse import Namespace

import phylo_core
from phylo_core.cli import library
from phylo_core.cli.progress import terminal_work
from phylo_core.report import data, output, text


def analyze(args: Namespace) -> str:
    settings = _settings(args)
    if args.json and args.json == args.pdf:
        raise phylo_core.PhyloError(f"--json and --pdf cannot both be written to {args.pdf}")
    for target in filter(None, (args.json, args.pdf)):
        output.check_target(target, args.paths)
    with terminal_work(args.jobs) as work:
        analysis = phylo_core.analyze(args.paths, settings, work)
        if args.json:
            output.write(args.json, data.encode(phylo_core.to_json(analysis)), analysis.evidence)
        if args.pdf:
            phylo_core.export_pdf(analysis, args.pdf, work)
    return text.analysis_text(analysis)


def reconstruct(args: Namespace) -> str:
    costs, names = phylo_core.read_matrix(args.matrix)
    with terminal_work(None) as work:
        result = phylo_core.reconstruct(costs, _settings(args), work)
    if args.json:
        forests = {"format": data.FORMAT, "forests": data.named_forests(result.forests, names)}
        output.write(args.json, data.encode(forests), [args.matrix])
    return text.reconstruction_text(result, names)


def evaluate(args: Namespace) -> str:
    results = data.read_forests(args.result)
    *_, truth = data.read_forests(args.truth).values()
    return text.scores_text({key: phylo_core.evaluate(results[key], truth) for key in results})


def _settings(args: Namespace) -> phylo_core.Settings:
    return phylo_core.Settings(
        method=args.method,
        gamma=args.gamma,
        noise=args.noise,
        rounds=args.rounds,
        trees=args.trees,
        fused=args.fuse,
    )


BY_NAME = {
    "analyze": analyze,
    "reconstruct": reconstruct,
    "evaluate": evaluate,
    "index": library.index,
    "search": library.search,
}
