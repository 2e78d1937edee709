# Both nodes of `demo.launch.xml classroom:=true` read this. All else is as in planner.yaml.
/**:
  ros__parameters:
    connectivity: 4
    heuristic: manhattan
    smooth: false
    replan: always
    replay_duration: 20.0
    allow_steering: true  # The robot is only the sandbox's.
    # The sandbox
    size: 10
    seed: 36
    speed: 0.0
