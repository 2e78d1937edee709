import sys

from grid_planner.cli.main import main

sys.exit(main())
