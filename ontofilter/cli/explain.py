"""`ontofilter explain`"""

from typing import Any

import click

from ontofilter.cli.options import filter_options, given_settings, input_names, input_options
from ontofilter.errors import OntofilterError


@click.command("explain")
@click.argument("phrase")
@input_options
@click.option("--text", help="A text to use in place of an INPUT.")
@filter_options
@click.option("--limit", type=click.IntRange(1), default=3, show_default=True, help="How many occurrences to explain.")
def command(phrase: str, text: str | None, limit: int, **options: Any) -> None:
    """Say why a phrase became a mention, or did not.

    Shows the names that match and their sources, the score against the threshold, the rival concepts, each tagger's
    vote, and the features that weighed most.

    \b
    Examples:
      ontofilter explain BRCA1 article.xml
      ontofilter explain impact --text "The impact of BRCA1 was clear."
    """
    from itertools import islice

    from ontofilter import formats
    from ontofilter.batch.job import Job
    from ontofilter.document import Document

    job = Job("filter", options=given_settings(options))
    columns = {name: options[name] for name in ("id_column", "text_columns")}
    documents = (
        (
            document
            for name in input_names(options)
            for document in formats.read(name, options["input_format"], **columns)
        )
        if text is None
        else iter([Document.from_text(text)])
    )
    every = (x for document in documents for x in job.recognizer(job.settings_for(document)).explain(document, phrase))
    if not (explanations := list(islice(every, limit))):
        raise OntofilterError(f"{phrase!r} does not occur in the text as whole words")
    click.echo("\n\n".join(map(str, explanations)))
