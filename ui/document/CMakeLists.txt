twinbench_library(QT PUBLIC app_live app_workflow_studies Qt6::Widgets)
