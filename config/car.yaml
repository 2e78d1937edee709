# Both nodes of `demo.launch.xml vehicle:=car` read this. All else is as in planner.yaml.
/**:
  ros__parameters:
    algorithm: hybrid_astar
    footprint: "[[0.85, 0.3], [-0.2, 0.3], [-0.2, -0.3], [0.85, -0.3]]"  # From the rear axle.
    minimum_turning_radius: 1.0
    allow_reverse: true
    inflation_radius: 0.9
    replay_duration: 2.0
    allow_steering: true  # The robot is only the sandbox's.
    # The sandbox
    keeps_heading: true
