# Both nodes of `demo.launch.xml vehicle:=cart` read this. All else is as in planner.yaml.
/**:
  ros__parameters:
    algorithm: hybrid_astar
    footprint: "[[0.5, 0.3], [-0.5, 0.3], [-0.5, -0.3], [0.5, -0.3]]"
    allow_reverse: true
    inflation_radius: 0.9
    replay_duration: 2.0
    allow_steering: true  # The robot is only the sandbox's.
    # The sandbox
    keeps_heading: true
