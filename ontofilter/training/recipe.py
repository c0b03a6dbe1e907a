"""The choices that go into a model."""

import msgspec


class TrainingRecipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    classifiers: tuple[str, ...] = ("mlp",)
    features: str = "default"  # a shipped set or a TOML file
    dictionaries: tuple[str, ...] = ("default",)
    terms: tuple[str, ...] = ()
    seed: int = 0
    learn_names: bool = True
    own_concepts: bool = True  # whether gold identifiers that the dictionary lacks become concepts
    taggers: dict[str, tuple[str, ...]] | None = None  # the kinds for each type; None for the usual ones
    part_of_speech: bool = True  # whether the taggers read it
    generalist: bool = False  # whether to make the affix table and the classifier for unseen terms, or reuse ours
