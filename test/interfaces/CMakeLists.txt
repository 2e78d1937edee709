# Generates the Python bindings of one interface package. build.py runs this and sets PACKAGE,
# DEFINITIONS (the folder that holds msg/ or action/) and CMAKE_INSTALL_PREFIX.
cmake_minimum_required(VERSION 3.21)
project(${PACKAGE} C CXX)

set(BUILD_SHARED_LIBS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_INSTALL_PREFIX}/lib")

set(dependencies builtin_interfaces geometry_msgs nav_msgs std_msgs)
foreach(package ament_cmake rosidl_default_generators action_msgs ${dependencies})
  find_package(${package} REQUIRED)
endforeach()

# The wheels export the Python include folders of the machine that built them. CMake rejects those.
get_directory_property(bindings IMPORTED_TARGETS)
list(FILTER bindings INCLUDE REGEX "__rosidl_generator_py$")
set_target_properties(${bindings} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "")

# rclpy needs none of the C++ generators, and their output is the slowest to compile.
list(FILTER AMENT_EXTENSIONS_rosidl_generate_idl_interfaces EXCLUDE REGEX "_cpp:")

file(GLOB files RELATIVE "${DEFINITIONS}" "${DEFINITIONS}/*/*")
list(TRANSFORM files PREPEND "${DEFINITIONS}:")
rosidl_generate_interfaces(${PACKAGE} ${files} DEPENDENCIES ${dependencies} SKIP_INSTALL)

# ROS opens these two by bare file name, which would need LD_LIBRARY_PATH. Linking them makes the
# loader find them through the RPATH first, and it then reuses them.
target_link_options(${PACKAGE}__rosidl_typesupport_c PRIVATE LINKER:--no-as-needed)
target_link_libraries(${PACKAGE}__rosidl_typesupport_c PRIVATE
  ${PACKAGE}__rosidl_typesupport_fastrtps_c
  ${PACKAGE}__rosidl_typesupport_introspection_c)

install(DIRECTORY "${PROJECT_BINARY_DIR}/rosidl_generator_py/${PACKAGE}"
  DESTINATION python PATTERN "*.c" EXCLUDE)
