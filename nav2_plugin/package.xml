<?xml version="1.0"?>
<package format="3">
  <name>grid_planner_nav2</name>
  <version>0.3.0</version>
  <description>A Nav2 planner plugin that hands each request to the grid_planner node.</description>
  <maintainer email="maintainers@grid-planner.invalid">grid_planner maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>

  <depend>geometry_msgs</depend>
  <depend>nav2_core</depend>
  <depend>nav2_costmap_2d</depend>
  <depend>nav_msgs</depend>
  <depend>pluginlib</depend>
  <depend>rclcpp</depend>
  <depend>rclcpp_lifecycle</depend>
  <depend>rcpputils</depend>
  <depend>std_msgs</depend>

  <exec_depend>grid_planner</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
