"""Starting the nodes and driving them over DDS, for `grid-planner demo` and the tests."""
