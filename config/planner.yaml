# Every parameter of the planner, at its default. All can be changed while it runs:
#   ros2 param set /grid_planner algorithm bfs
/**:
  ros__parameters:
    # The search to run. One of astar, dijkstra, bfs, greedy, jps, theta_star, hybrid_astar.
    algorithm: astar
    # Neighbours of a cell. One of 4, 8.
    connectivity: 8
    # The estimate of the cost to go. Only auto uses prepared tables.
    # One of auto, octile, manhattan, euclidean.
    heuristic: auto
    # Above 1, A* is faster and within this factor of the least cost.
    heuristic_weight: 1.0
    # A costmap has been inflated by Nav2 already. One of occupancy, costmap.
    map_type: occupancy
    # The least occupancy that is an obstacle.
    occupied_threshold: 51
    # Let the robot cross and overlap unknown ground.
    allow_unknown: true
    # Metres of free ground that a metre of unknown ground is worth.
    unknown_cost: 20.0
    # Metres of unknown ground taken to lie around the map.
    unknown_margin: 0.0
    # Metres from the robot's centre to its furthest part.
    robot_radius: 0.22
    # The body as a polygon, in place of robot_radius. Corners in metres, as text:
    # "[[0.5, 0.3], [-0.5, 0.3], [-0.5, -0.3], [0.5, -0.3]]"
    footprint: ""
    # Metres, for hybrid_astar; 0 turns on the spot.
    minimum_turning_radius: 0.0
    # Let hybrid_astar drive backwards.
    allow_reverse: false
    # Metres forward that a metre in reverse is worth.
    reverse_penalty: 2.0
    # Metres around an obstacle that cost more.
    inflation_radius: 0.7
    # How fast that cost falls, per metre.
    cost_scaling_factor: 3.0
    # The dearest cell costs 1 plus this, where a free one costs 1.
    cost_travel_multiplier: 2.0
    # Metres that a blocked goal may move.
    tolerance: 0.25
    # Remove the staircase and round the corners.
    smooth: true
    # End facing along the path, whatever the goal's heading.
    use_final_approach_orientation: false
    # Seconds until a request times out.
    max_planning_time: 5.0
    # The share of its cost by which another side of an obstacle must be cheaper.
    replan_margin: 0.1
    # Megabytes for tables and goal trees, also while built; 0 for none.
    table_memory: 88
    # Where the robot's pose comes from. One of auto, tf, odom, initialpose.
    start_source: auto
    # The robot's frame in TF.
    robot_base_frame: base_link
    # Seconds without news after which the robot's pose is stale.
    pose_timeout: 2.0
    # Seconds of silence after which the map is stale; 0 for never.
    map_timeout: 0.0
    # When the path to the current goal is planned again. One of when_needed, always, never.
    replan: when_needed
    # Metres off its path at which a robot gets a new one.
    stray_distance: 0.5
    # Likewise in radians off its heading, for hybrid_astar.
    stray_angle: 0.8
    # Metres from the path's end that count as there.
    arrival_distance: 0.25
    # Likewise in radians from its last heading, for hybrid_astar.
    arrival_angle: 0.25
    # Seconds that a blocked service or action request waits for a newer map.
    blocked_wait: 0.0
    # Mark and clear obstacles from scans, unless on a costmap.
    use_scan: true
    # Metres from a mapped wall within which a nearby hit is taken for it.
    scan_noise: 0.1
    # Seconds that a replay takes; 0 shows the end.
    replay_duration: 0.0
    # Cells drawn before they merge into blocks.
    marker_budget: 50000
    # Offer the controls in RViz that change the path of a live robot.
    allow_steering: false
    # The X of RViz's camera, so that text is in view before a map is.
    view_x: 0.0
    # Likewise its Y.
    view_y: 0.0
    # Likewise its Scale. The launch files set these three for a map file.
    view_scale: 34.0
    # Where requests are saved, if not in the folder grid_planner of ROS's home.
    request_folder: ""
