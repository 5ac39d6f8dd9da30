# The headers that most files include, compiled once. Only other projects' headers are here, so that no change of
# ours compiles them again.
set(std_headers <algorithm> <array> <atomic> <chrono> <cmath> <complex> <deque> <filesystem> <functional> <map> <memory>
  <mutex> <numbers> <numeric> <optional> <set> <span> <string> <thread> <variant> <vector> <fmt/core.h>)
set(qt_headers <QApplication> <QCheckBox> <QComboBox> <QDialog> <QDialogButtonBox> <QElapsedTimer> <QFormLayout>
  <QHeaderView> <QLabel> <QLineEdit> <QMenu> <QPainter> <QPointer> <QPushButton> <QTableWidget> <QTimer> <QToolButton>
  <QTreeWidget> <QVBoxLayout> <QMouseEvent>)

# What clang-tidy reads beside the sources: precompiled headers, and generated files.
add_custom_target(twinbench-lint-inputs)

# twinbench_precompile(NAME HEADERS header... LIBRARIES target...)
# A target for others to name in target_precompile_headers(... REUSE_FROM NAME).
function(twinbench_precompile name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LIBRARIES")
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/empty.cpp" CONTENT "")
  add_library(${name} OBJECT "${PROJECT_BINARY_DIR}/empty.cpp")
  target_link_libraries(${name} PRIVATE twinbench_options fmt::fmt ${arg_LIBRARIES})
  target_precompile_headers(${name} PRIVATE ${arg_HEADERS})
  add_dependencies(twinbench-lint-inputs ${name})
endfunction()

twinbench_precompile(precompiled_std HEADERS ${std_headers})
twinbench_precompile(precompiled_qt HEADERS ${std_headers} ${qt_headers} LIBRARIES Qt6::Widgets)
