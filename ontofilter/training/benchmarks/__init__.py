"""Train and score by the protocols in `eval/`."""

import tempfile
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ontofilter import formats
from ontofilter.corpora.default import read_protocol
from ontofilter.errors import UsageError
from ontofilter.evaluation.tables import Table
from ontofilter.training.benchmarks import craft, default, tagging, unseen
from ontofilter.training.benchmarks.run import Options, Run

__all__ = ["Options", "benchmark"]

# Each with the options that it takes, beyond those that all do.
BENCHMARKS = {
    "craft": (craft.split_47_20, {"predictions", "quick"}),
    "craft-2019": (craft.shared_task, {"predictions"}),
    "bc2gm": (tagging.tables, {"predictions", "quick", "ablations", "cross_validate"}),
    "jnlpba": (tagging.tables, {"predictions", "quick", "ablations", "cross_validate"}),
    "bc5cdr": (tagging.tables, {"predictions", "quick", "ablations", "cross_validate"}),
    "unseen": (unseen.tables, set[str]()),
    "default": (default.tables, {"predictions", "model"}),
}


def benchmark(name: str, options: Options, protocol: dict[str, Any] | None = None) -> Iterator[Table]:
    """Each table as soon as it is ready. `protocol` takes the place of `eval/<name>.toml`."""
    if name not in BENCHMARKS:
        hint = "".join(f"; did you mean {close}?" for close in get_close_matches(name.lower(), BENCHMARKS, 1))
        raise UsageError(f"unknown benchmark {name!r} (choose from {', '.join(BENCHMARKS)}){hint}")
    tables, takes = BENCHMARKS[name]
    for option in sorted(set().union(*(own for _, own in BENCHMARKS.values())) - takes):
        if getattr(options, option):
            raise UsageError(f"the {name} benchmark does not take --{option.replace('_', '-')}")
    if options.quick and (options.ablations or options.cross_validate):
        raise UsageError("--quick skips the taggers' tables, which --ablations and --cross-validate are for")
    if options.cross_validate and options.predictions:
        raise UsageError("--cross-validate scores the taggers alone, so there are no --predictions of the filter")
    if options.predictions and name != "bc2gm":
        formats.output_format(options.predictions)  # refuse it now, not after the training
    with tempfile.TemporaryDirectory(prefix="ontofilter-") as scratch:
        yield from tables(Run(name, protocol or read_protocol(name), options, Path(scratch)))
