#include "core/engine/engine.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace twinbench {
namespace {

std::unique_ptr<Mechanics> mechanicsFor(EngineKind kind, const Layout& layout, std::span<Rig> rigs,
                                        Ports ports, double step) {
  if (stepsLimbs(kind)) {
    return limbMechanics(layout, rigs, ports, step);
  }
  return kind == EngineKind::SubStep ? subStepMechanics(layout, rigs.front(), ports)
                                     : exactMechanics(layout, rigs.front(), ports);
}

}  // namespace

Engine::Engine(EngineKind kind, VectorPath path, std::span<Rig> rigs, double step)
    : layout_(Layout::of(rigs, path)),
      rows_(Ports::sizeFor(layout_.slotCount), 1, 0.0),
      ports_{{rows_.data()}, {}},
      drives_(layout_, rigs, ports_, step),
      mechanics_(mechanicsFor(kind, layout_, rigs, ports_, step)) {
  load();
}

void Engine::save(std::size_t rig) {
  drives_.save(rig);
  mechanics_->save(rig);
}

void Engine::load() {
  mechanics_->load();
  drives_.load();
}

Engine::Progress Engine::advance(std::int64_t count, TickLog log) {
  Progress progress;
  for (; !progress.hasRunaway && progress.ticks < count; ++progress.ticks) {
    progress.hasRunaway = !mechanics_->step();
    drives_.take({.endsStep = true, .runsFirmware = true}, log);
    log = log.after(1);
  }
  return progress;
}

void Engine::stepPhysics() {
  mechanics_->step();
  drives_.take({.endsStep = true}, {});
}

void Engine::runFirmware(TickLog log) {
  drives_.take({.runsFirmware = true}, log);
}

EngineKind engineNamed(std::string_view name) {
  const auto* const found = std::find(engineNames.begin(), engineNames.end(), name);
  if (found == engineNames.end()) {
    throw InputError(fmt::format("the engine must be one of {}", fmt::join(engineNames, ", ")));
  }
  return static_cast<EngineKind>(found - engineNames.begin());
}

#if defined(__x86_64__)
FlushToZero::FlushToZero() : saved_(_mm_getcsr()) {
  _mm_setcsr(static_cast<unsigned>(saved_) | _MM_FLUSH_ZERO_ON);
}

FlushToZero::~FlushToZero() {
  _mm_setcsr(static_cast<unsigned>(saved_));
}
#else
// Arm's processors are as fast there as anywhere.
FlushToZero::FlushToZero() = default;
FlushToZero::~FlushToZero() = default;
#endif

}  // namespace twinbench
