<library path="grid_planner_nav2">
  <class type="grid_planner_nav2::Planner" base_class_type="nav2_core::GlobalPlanner">
    <description>Hands each request, with the costmap and the footprint, to grid_planner.</description>
  </class>
</library>
