# For nav2.launch.xml. Its params_file adds to this, but cannot change map_type or start_source.
/**:
  ros__parameters:
    map_type: costmap  # Nav2 has inflated it already, with the robot's real footprint.
    start_source: tf   # The pose that Nav2's controller steers by.
    robot_base_frame: base_link
    tolerance: 0.5               # As NavFn's in Nav2's bringup.
    cost_travel_multiplier: 4.0  # NavFn weighs a cell 50 + 0.8 × its cost, which comes to this.
    map_timeout: 5.0             # Nav2 updates its costmap every second.
