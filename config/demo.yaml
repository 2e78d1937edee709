# Both nodes of demo.launch.xml read this. All else is as in planner.yaml.
/**:
  ros__parameters:
    heuristic: octile  # No tables, so one goal always gives one picture.
    replan: always     # The plan follows each edit.
    replay_duration: 2.0
    allow_steering: true  # The robot is only the sandbox's.
