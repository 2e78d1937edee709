# For nav2.launch.xml. All else is as in planner.yaml.
/**:
  ros__parameters:
    map_type: costmap  # Nav2 has inflated it already, with the robot's real footprint.
    tolerance: 0.5     # As in Nav2's bringup.
    start_source: tf
    robot_base_frame: base_link
    # Nav2's recovery clears the costmap and asks again at once, but publishes it once a second.
    blocked_wait: 2.0
