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

    <arg name="vehicle" default="disc" description="A car or a cart, to park in a car park">
      <choice value="disc"/>
      <choice value="car"/>
      <choice value="cart"/>
    </arg>
    <let name="is_vehicle" value="$(eval &quot;'$(var vehicle)' != 'disc'&quot;)"/>
    <let name="grid_planner.preset" value="$(var vehicle).yaml" if="$(var is_vehicle)"/>
    <let name="preset_map" value="car_park" if="$(var is_vehicle)"/>

    <arg name="map" default="$(var preset_map)"
         description="floor_plan, car_park, random, maze, or the path of a map file"/>
    <arg name="params_file"
         default="$(find-pkg-share grid_planner)/config/$(var grid_planner.preset)"
         description="Parameters of both nodes, which add to the demo's own file in config/"/>
    <arg name="namespace" default="demo" description="The namespace of every node and topic"/>
    <arg name="rviz" default="true" description="Start RViz too"/>

    <let name="grid_planner.sandbox" value="$(var map)"/>
    <include file="$(find-pkg-share grid_planner)/launch/planner.launch.xml"/>
  </group>
</launch>
