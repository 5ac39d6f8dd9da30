twinbench_library(QT PUBLIC app_workflow_export ui_figures viz_report)
twinbench_program(twinbench-report)
