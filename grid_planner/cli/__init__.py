"""The `grid-planner` command: one module per subcommand."""
