<!-- The planner, beside a robot or a simulator. -->
<launch>
  <!-- The group keeps these arguments from reaching a launch file that includes this one. -->
  <group>
    <arg name="params_file" default="$(find-pkg-share grid_planner)/config/planner.yaml"
         description="The planner's parameters"/>
    <arg name="namespace" default="" description="The robot's namespace"/>
    <arg name="use_sim_time" default="false" description="Take the time from /clock"/>
    <arg name="rviz" default="true" description="Start RViz too"/>
    <arg name="map" default=""
         description="The file of the map that will arrive on map_topic. RViz's view is fitted to it"/>
    <arg name="map_topic" default="map" description="The OccupancyGrid to plan on"/>
    <arg name="goal_topic" default="goal_pose"
         description="Where goals arrive. Nav2 drives to goal_pose, so a preview needs another name"/>
    <arg name="plan_topic" default="plan" description="Where the Path goes"/>
    <arg name="tf_topic" default="tf"
         description="/tf if a namespaced robot shares the global one"/>

    <push-ros-namespace namespace="$(var namespace)"/>
    <include file="$(find-pkg-share grid_planner)/launch/nodes.py"/>
  </group>
</launch>
