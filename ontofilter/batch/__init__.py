"""Run a job over many inputs: in this process, in local workers or on a cluster, always with the same output."""
