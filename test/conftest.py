import os

from hypothesis import HealthCheck, settings

EXAMPLES = int(os.environ.get("GRID_PLANNER_EXAMPLES", 60))
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=EXAMPLES,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
