"""Train models, and run the benchmarks that train and score them."""
