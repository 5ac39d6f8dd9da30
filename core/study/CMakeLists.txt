twinbench_library(study
  SOURCES datasheet.cpp datasheet_checks.cpp datasheet_form.cpp demand.cpp gain_suggestion.cpp gravity_load.cpp joint_analysis.cpp overheating.cpp stability.cpp tolerances.cpp
          confidence.cpp findings.cpp global_search.cpp slopes.cpp identification.cpp local_search.cpp objective.cpp study.cpp trials.cpp
  PUBLIC twinbench::simulation
  PRIVATE Eigen3::Eigen Pagmo::pagmo)
