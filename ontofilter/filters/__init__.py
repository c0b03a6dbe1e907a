"""The classifiers, and the rules that turn their scores into mentions."""
