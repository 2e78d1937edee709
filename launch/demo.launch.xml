<!-- The planner, the sandbox and RViz. Every topic stays in the namespace, away from any robot. -->
<launch>
  <arg name="classroom" default="false"
       description="A small grid, 4 neighbours, a still robot and a slow replay"/>
  <let name="preset" value="demo" unless="$(var classroom)"/>
  <let name="preset" value="classroom" if="$(var classroom)"/>
  <let name="preset_map" value="floor_plan" unless="$(var classroom)"/>
  <let name="preset_map" value="random" if="$(var classroom)"/>

  <arg name="map" default="$(var preset_map)"
       description="floor_plan, random, maze, or the path of a map file"/>
  <arg name="params_file" default="$(find-pkg-share grid_planner)/config/$(var preset).yaml"
       description="The parameters of both nodes"/>
  <arg name="namespace" default="demo" description="The namespace of every node and topic"/>
  <arg name="rviz" default="true" description="Start RViz too"/>

  <group>
    <set_remap from="/diagnostics" to="diagnostics"/>
    <include file="$(find-pkg-share grid_planner)/launch/planner.launch.xml">
      <arg name="params_file" value="$(var params_file)"/>
      <arg name="namespace" value="$(var namespace)"/>
      <arg name="rviz" value="$(var rviz)"/>
    </include>
  </group>

  <group>
    <push-ros-namespace namespace="$(var namespace)"/>
    <node pkg="grid_planner" exec="sandbox_node" output="screen">
      <param from="$(var params_file)"/>
      <param name="map" value="$(var map)"/>
      <remap from="/tf" to="tf"/>
    </node>
  </group>
</launch>
