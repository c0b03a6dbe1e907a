"""The exceptions that users see. Each message is one line that names the cause."""

from os import PathLike


class OntofilterError(Exception):
    """The base of every error that ontofilter raises on purpose."""


class UsageError(OntofilterError):
    """An option or argument that cannot be right, such as an unknown type."""


class InputError(OntofilterError):
    """A file that is missing or cannot be read, with the place where there is one."""

    def __init__(self, path: str | PathLike[str], cause: str, place: str | None = None) -> None:
        super().__init__(str(path), cause, place)
        self.path, self.cause, self.place = str(path), cause, place

    def __str__(self) -> str:
        return f"{self.path}, {self.place}: {self.cause}" if self.place else f"{self.path}: {self.cause}"


class ModelError(InputError):
    """A model or dictionary folder that is damaged, or too new for this release."""


class OntofilterWarning(UserWarning):
    """Something was skipped or mended, and the work went on."""
