<!-- The planner, the sandbox and RViz. Every topic stays in the namespace, away from any robot. -->
<launch>
  <!-- The group keeps these arguments from reaching a launch file that includes this one. -->
  <group>
    <arg name="classroom" default="false"
         description="A small grid, 4 neighbours, a still robot and a slow replay"/>
    <let name="grid_planner.preset" value="demo.yaml" unless="$(var classroom)"/>
    <let name="grid_planner.preset" value="classroom.yaml" if="$(var classroom)"/>
    <let name="preset_map" value="floor_plan" unless="$(var classroom)"/>
    <let name="preset_map" value="random" if="$(var classroom)"/>

    <arg name="map" default="$(var preset_map)"
         description="floor_plan, random, maze, or the path of a map file"/>
    <arg name="params_file"
         default="$(find-pkg-share grid_planner)/config/$(var grid_planner.preset)"
         description="Parameters of both nodes, which add to config/demo.yaml or classroom.yaml"/>
    <arg name="namespace" default="demo" description="The namespace of every node and topic"/>
    <arg name="rviz" default="true" description="Start RViz too"/>

    <let name="grid_planner.sandbox" value="$(var map)"/>
    <include file="$(find-pkg-share grid_planner)/launch/planner.launch.xml"/>
  </group>
</launch>
