cmake_minimum_required(VERSION 3.20)
project(grid_planner_nav2)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)  # colcon gives none, which means no optimisation.
endif()

set(dependencies
  geometry_msgs nav2_core nav2_costmap_2d nav_msgs pluginlib rclcpp rclcpp_lifecycle rcpputils
  std_msgs)
foreach(package ament_cmake ${dependencies})
  find_package(${package} REQUIRED)
endforeach()

add_library(${PROJECT_NAME} SHARED src/planner.cpp)
target_compile_features(${PROJECT_NAME} PRIVATE cxx_std_17)
target_compile_options(${PROJECT_NAME} PRIVATE -Wall -Wextra)

# Nav2 1.1 is Humble's, 1.3 Jazzy's, 1.4 Kilted's and 1.5 Lyrical's.
if(nav2_core_VERSION VERSION_LESS 1.2)
  target_compile_definitions(${PROJECT_NAME} PRIVATE NAV2_HUMBLE)
elseif(nav2_core_VERSION VERSION_GREATER_EQUAL 1.5)
  target_compile_definitions(${PROJECT_NAME} PRIVATE NAV2_LYRICAL)
endif()

if(TARGET nav2_core::nav2_core)  # From Kilted on.
  target_link_libraries(${PROJECT_NAME}
    nav2_core::nav2_core nav2_costmap_2d::nav2_costmap_2d_core pluginlib::pluginlib rclcpp::rclcpp
    rclcpp_lifecycle::rclcpp_lifecycle rcpputils::rcpputils
    ${geometry_msgs_TARGETS} ${nav_msgs_TARGETS} ${std_msgs_TARGETS})
else()
  ament_target_dependencies(${PROJECT_NAME} ${dependencies})
endif()

pluginlib_export_plugin_description_file(nav2_core plugin.xml)
install(TARGETS ${PROJECT_NAME} LIBRARY DESTINATION lib)
ament_package()
