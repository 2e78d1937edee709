"""Draws parking.png: the demo's car, on its way into a gap at the kerb."""

from pathlib import Path

import yaml

from grid_planner import Planner
from grid_planner.attempt import Attempt
from grid_planner.cli.pictures import write_image
from grid_planner.maps.generate import car_park
from grid_planner.query import Query
from grid_planner.settings import Settings

given = yaml.safe_load(Path("config/car.yaml").read_text())["/**"]["ros__parameters"]
planner = Planner(car_park(), **{name: given[name] for name in given.keys() & Settings.options()})
query = Query((6, 8.3, 0), [(5.1, 0.6, 0)])
write_image(Path("docs/parking.png"), [Attempt.run(planner.snapshot, query)])
