twinbench_library(export
  SOURCES fmu_description.cpp isaac_lab.cpp plain_error.cpp plain_values.cpp rig_model.cpp simulator_models.cpp xml_edits.cpp
  PUBLIC twinbench::simulation twinbench::hosted
  PRIVATE MuJoCo::MuJoCo pugixml::pugixml)
