<!-- The planner for a Nav2 robot, which calls it through the plugin or a rewritten tree. -->
<launch>
  <!-- The group keeps these arguments from reaching Nav2's bringup, which has the same names. -->
  <group>
    <arg name="params_file" default="$(find-pkg-share grid_planner)/config/nav2.yaml"
         description="The planner's parameters, which add to config/nav2.yaml"/>
    <arg name="namespace" default="" description="Nav2's namespace"/>
    <arg name="use_sim_time" default="false" description="Take the time from /clock"/>
    <arg name="rviz" default="false" description="Start an RViz that shows the searches"/>

    <let name="grid_planner.preset" value="nav2.yaml"/>
    <!-- A copy of planner.yaml sets these too, to values that are never right under Nav2. -->
    <let name="grid_planner.pinned" value="map_type start_source"/>

    <include file="$(find-pkg-share grid_planner)/launch/planner.launch.xml">
      <!-- Its patches come with it, on global_costmap/costmap_updates. -->
      <arg name="map_topic" value="global_costmap/costmap"/>
      <!-- goal_pose stays bt_navigator's. A goal on this topic is a preview, and drives nothing. -->
      <arg name="goal_topic" value="grid_planner/goal_pose"/>
    </include>
  </group>
</launch>
