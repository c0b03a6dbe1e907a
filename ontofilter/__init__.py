"""Find biomedical concepts in text and link them to ontology identifiers."""
