# For nav2.launch.xml. Its params_file adds to this, but cannot change map_type or start_source.
/**:
  ros__parameters:
    map_type: costmap  # Nav2 has inflated it already, with the robot's real footprint.
    start_source: tf   # The pose that Nav2's controller steers by.
    tolerance: 0.5     # As in Nav2's bringup.
    robot_base_frame: base_link
    # Nav2's recovery clears the costmap and asks again at once, but publishes it once a second.
    blocked_wait: 2.0
