"""`nlp.add_pipe("ontofilter")`. spaCy imports this module for every pipeline, so it loads nothing heavy itself."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import filter_spans

from ontofilter.api import load
from ontofilter.document import Mention
from ontofilter.storage import atomic, read_manifest, write_manifest

if TYPE_CHECKING:
    from ontofilter.recognizer import Recognizer

KIND, VERSION = "component", 1
LOAD_OPTIONS = {"model": "mlp", **dict.fromkeys(("dictionary", "terms", "types", "decisions", "threshold"))}
BUILT_IN = {"model": ("mlp", "lightgbm"), "dictionary": ("default", "none"), "terms": (), "decisions": ()}


class Component:
    """Puts every mention in `doc.spans[spans_key]`, and the longest that do not overlap in `doc.ents`."""

    def __init__(self, options: dict[str, Any], spans_key: str, set_ents: bool) -> None:
        self.options = _with_paths(options, os.path.abspath)
        self.spans_key, self.set_ents = spans_key, set_ents

    @cached_property
    def recognizer(self) -> "Recognizer":
        """Made on first use: when a saved pipeline is loaded, the paths in its configuration may be gone."""
        return load(**self.options)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        docs = iter(docs)
        while batch := list(islice(docs, batch_size)):
            for doc, document in zip(batch, self.recognizer.pipe(doc.text for doc in batch), strict=True):
                self._annotate(doc, document.mentions)
                yield doc

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        """Save the options with copies of the files that they name, so that the pipeline can be moved."""
        with atomic(Path(path)) as folder:
            folder.mkdir()

            def copy(source: str) -> str:
                # A folder for each, since names may be equal, and a term list's name is the source of its concepts.
                target = folder / str(len(os.listdir(folder))) / Path(source).name
                target.parent.mkdir()
                (shutil.copytree if os.path.isdir(source) else shutil.copyfile)(source, target)
                return target.relative_to(folder).as_posix()

            write_manifest(folder, KIND, VERSION, {"options": _with_paths(self.options, copy)})

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> "Component":
        folder = Path(path).absolute()
        saved = _with_paths(read_manifest(folder, KIND, VERSION)["options"], lambda name: str(folder / name))
        self.options |= {option: saved[option] for option in BUILT_IN}
        vars(self).pop("recognizer", None)
        return self

    def _annotate(self, doc: Doc, mentions: list[Mention]) -> None:
        spans = []
        for mention in mentions:
            span = doc.char_span(mention.start, mention.end, mention.type, mention.id or "", alignment_mode="expand")
            assert span is not None  # a mention is never only white space
            spans.append(span)
        scores = [mention.score for mention in mentions]
        # Plain data on the group, which DocBin keeps. Values set on a span would be shared by all on the same tokens.
        details = dict(zip(map(_key, spans), msgspec.to_builtins(mentions), strict=True))
        doc.spans[self.spans_key] = SpanGroup(
            doc, name=self.spans_key, spans=spans, attrs={"scores": scores, "ontofilter": details}
        )
        if self.set_ents:
            best_first = sorted(zip(scores, spans, strict=True), key=lambda pair: -(pair[0] or 0))
            chosen = filter_spans(span for _, span in best_first)
            taken = {token.i for span in chosen for token in span}
            doc.set_ents([*chosen, *(ent for ent in doc.ents if taken.isdisjoint(range(ent.start, ent.end)))])


@Language.factory(
    "ontofilter",
    assigns=["doc.spans", "doc.ents", "token.ent_type", "token.ent_iob", "token.ent_kb_id"],
    default_config={**LOAD_OPTIONS, "spans_key": "ontofilter", "set_ents": True},
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    dictionary: str | list[str] | None,
    terms: str | list[str] | None,
    types: str | list[str] | None,
    decisions: str | None,
    threshold: float | None,
    spans_key: str,
    set_ents: bool,
) -> Component:
    """The first six options are those of `ontofilter.load`."""
    options = zip(LOAD_OPTIONS, (model, dictionary, terms, types, decisions, threshold), strict=True)
    return Component(dict(options), spans_key, set_ents)


def _with_paths(options: dict[str, Any], change: Callable[[str], str]) -> dict[str, Any]:
    """The options, with `change` applied to each that names a file or folder."""

    def changed(value: Any, built_in: tuple[str, ...]) -> Any:
        if isinstance(value, list):
            return [changed(item, built_in) for item in value]
        return value if value is None or value in built_in else change(value)

    return options | {option: changed(options[option], built_in) for option, built_in in BUILT_IN.items()}


def _key(span: Span) -> str:
    return f"{span.start_char} {span.end_char} {span.label_} {span.kb_id_}"


def _mention(span: Span) -> Mention | None:
    """The value of `span._.ontofilter`: the mention, with its score, name, cross-references and exact offsets."""
    for group in span.doc.spans.values():
        if details := group.attrs.get("ontofilter", {}).get(_key(span)):
            return msgspec.convert(details, Mention)
    return None


Span.set_extension("ontofilter", getter=_mention, force=True)
