# A program of its own: sdformat and MuJoCo bring different releases of TinyXML-2, which crash in one process.
twinbench_optimise_lightly()
twinbench_library(PUBLIC storage_file PRIVATE pugixml::pugixml sdformat12::sdformat12)
twinbench_program(twinbench-sdf)
set_target_properties(twinbench-sdf PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/twinbench")
