twinbench_library(QT PUBLIC ui_document viz_plot)
