twinbench_library(QT PUBLIC ui_widgets viz_scene)
