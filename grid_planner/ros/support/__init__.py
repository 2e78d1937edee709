"""What both nodes build on: messages, parameters, threads, and running until Ctrl-C."""
