"""Gold corpora, with what each labels and leaves unlabelled."""
