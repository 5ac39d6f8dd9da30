// Times each engine beside bare MuJoCo. docs/reference/performance.md gives the method. Arguments pick rows
// by any part of their names.
#include <fmt/core.h>

#include <algorithm>

#include "app/workflow/provenance.h"
#include "core/engine/engine_kind.h"
#include "tests/benchmarks/engines.h"
#include "tests/benchmarks/loading.h"
#include "tests/benchmarks/plotting.h"
#include "tests/benchmarks/studies.h"

int main(int argc, char** argv) {
  using namespace twinbench;
  const Provenance here = currentProvenance(0);
  fmt::print("Twinbench {}, MuJoCo {}, {}, {}.\n\n", here.programVersion, here.mujocoVersion, here.processor,
             nameOf(VectorPath::Widest));
  const auto isPicked = [&](std::string_view name) {
    return argc == 1 || std::any_of(argv + 1, argv + argc, [&](const char* part) {
             return name.find(part) != std::string_view::npos;
           });
  };
  bench::measureEngines(isPicked);
  if (isPicked("loading")) {
    bench::measureLoading();
  }
  if (isPicked("identifying")) {
    bench::measureStudies();
  }
  if (isPicked("fitting robots")) {
    bench::measureRobotFits();
  }
  if (isPicked("studying")) {
    bench::measureLanes();
  }
  if (isPicked("plotting")) {
    bench::measurePlotting();
  }
}
