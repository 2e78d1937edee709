<!-- The planner, beside a robot or a simulator. -->
<launch>
  <arg name="params_file" default="$(find-pkg-share grid_planner)/config/planner.yaml"
       description="The planner's parameters"/>
  <arg name="namespace" default="" description="The robot's namespace"/>
  <arg name="use_sim_time" default="false" description="Take the time from /clock"/>
  <arg name="rviz" default="true" description="Start RViz too"/>
  <arg name="map_topic" default="map" description="The OccupancyGrid to plan on"/>
  <arg name="goal_topic" default="goal_pose"
       description="Where goals arrive. Nav2 drives to goal_pose, so a preview needs another name"/>
  <arg name="plan_topic" default="plan" description="Where the Path goes"/>
  <arg name="tf_topic" default="tf" description="/tf if a namespaced robot shares the global one"/>

  <group>
    <push-ros-namespace namespace="$(var namespace)"/>
    <set_parameter name="use_sim_time" value="$(var use_sim_time)"/>
    <set_remap from="map" to="$(var map_topic)"/>
    <set_remap from="map_updates" to="$(var map_topic)_updates"/>
    <set_remap from="goal_pose" to="$(var goal_topic)"/>
    <set_remap from="plan" to="$(var plan_topic)"/>
    <set_remap from="/tf" to="$(var tf_topic)"/>
    <set_remap from="/tf_static" to="$(var tf_topic)_static"/>

    <node pkg="grid_planner" exec="planner_node" output="screen">
      <param from="$(var params_file)"/>
    </node>
    <node pkg="rviz2" exec="rviz2" if="$(var rviz)"
          args="-d $(find-pkg-share grid_planner)/config/grid_planner.rviz"/>
  </group>
</launch>
