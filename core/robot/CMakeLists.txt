twinbench_library(robot
  SOURCES inertia_repair.cpp mesh_reader.cpp overlaps.cpp robot_compiler.cpp urdf_builder.cpp urdf_element.cpp
          urdf_reader.cpp urdf_shapes.cpp urdf_tree.cpp
  PUBLIC twinbench::mechanism
  PRIVATE pugixml::pugixml PkgConfig::Assimp)
