"""Find biomedical concepts in text and link them to ontology identifiers.

>>> import ontofilter
>>> recognizer = ontofilter.load()
>>> [mention.id for mention in recognizer("BRCA1 mutations cause breast cancer.").mentions if mention.type == "gene"]
['NCBIGene:672']
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ontofilter.api import evaluate, load, train
    from ontofilter.document import TYPES, Document, Mention, Passage
    from ontofilter.errors import InputError, ModelError, OntofilterError, OntofilterWarning, UsageError
    from ontofilter.formats import read, to_frame, write
    from ontofilter.recognizer import Recognizer
    from ontofilter.review import rank, write_review

__version__ = "0.1.0"
__all__ = [
    "TYPES", "Document", "InputError", "Mention", "ModelError", "OntofilterError", "OntofilterWarning", "Passage",
    "Recognizer", "UsageError", "evaluate", "load", "rank", "read", "to_frame", "train", "write", "write_review",
]  # fmt: skip

# Each name's module is imported on first use, so that `import ontofilter` costs nothing.
_MODULES = {
    "api": "evaluate load train",
    "document": "TYPES Document Mention Passage",
    "errors": "InputError ModelError OntofilterError OntofilterWarning UsageError",
    "formats": "read to_frame write",
    "recognizer": "Recognizer",
    "review": "rank write_review",
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names.split():
            return getattr(import_module(f"ontofilter.{module}"), name)
    raise AttributeError(f"module 'ontofilter' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
