<!-- The planner for a Nav2 robot. Start it before Nav2, whose behaviour tree then calls it. -->
<launch>
  <arg name="params_file" default="$(find-pkg-share grid_planner)/config/nav2.yaml"
       description="The planner's parameters"/>
  <arg name="namespace" default="" description="Nav2's namespace"/>
  <arg name="use_sim_time" default="false" description="Take the time from /clock"/>
  <arg name="rviz" default="false" description="Start an RViz that shows the searches"/>

  <include file="$(find-pkg-share grid_planner)/launch/planner.launch.xml">
    <arg name="params_file" value="$(var params_file)"/>
    <arg name="namespace" value="$(var namespace)"/>
    <arg name="use_sim_time" value="$(var use_sim_time)"/>
    <arg name="rviz" value="$(var rviz)"/>
    <!-- Its patches come with it, on global_costmap/costmap_updates. -->
    <arg name="map_topic" value="global_costmap/costmap"/>
    <!-- goal_pose stays bt_navigator's. A goal on this topic is a preview, and drives nothing. -->
    <arg name="goal_topic" value="grid_planner/goal_pose"/>
  </include>
</launch>
