"""BioTagger-GM's sequence taggers (Torii, Hu, Wu and Liu, JAMIA 2009), for any type."""

from ontofilter.taggers.ensemble import Taggers
from ontofilter.taggers.tagging import Tagging

__all__ = ["Taggers", "Tagging"]
