"""The player with an editor, served on this machine. Every search runs here, in the kernels."""
