#include "tests/support/rig.h"

#include <fmt/core.h>

#include <QString>
#include <stdexcept>

#include "core/base/text.h"
#include "core/simulation/runner.h"
#include "storage/experiment/catalogue.h"
#include "storage/project/sample_spool.h"
#include "storage/resolve/resolve.h"

namespace twinbench::test {
namespace {

std::string hingeModel(const std::string& inertial, const std::string& joint, const std::string& rest) {
  return fmt::format(R"(<mujoco><worldbody><body name="link" pos="0 0 1">
    <joint name="hinge" axis="0 1 0" {}/><inertial {}/>
    <geom type="capsule" fromto="0 0 0 0 0 -0.26" size="0.02"/></body></worldbody>{}</mujoco>)",
                     joint, inertial, rest);
}

}  // namespace

std::string linkModel(const std::string& joint, const std::string& rest) {
  return hingeModel(R"(pos="0 0 -0.13" mass="1.7" diaginertia="0.015 0.015 0.0075")", joint, rest);
}

std::string flangeModel(const std::string& joint, const std::string& rest) {
  return hingeModel(R"(pos="0 0 0" mass="0.1" diaginertia="0.002 0.002 0.001")", joint, rest);
}

std::string steps(const std::string& values, double hold) {
  return fmt::format(R"({{ kind = "steps", values = [{}], hold = {} }})", values, hold);
}

const std::vector<double>& Result::operator[](const std::string& channel) const {
  const Channel* found = trace.find(channel);
  if (found == nullptr) {
    throw std::out_of_range("the run has no channel " + channel);
  }
  return found->values;
}

double Result::at(const std::string& channel, double time) const {
  return (*this)[channel][trace.indexAt(time + 1e-9)];
}

std::string Result::warnings() const {
  return join(outcome.warnings, "\n");
}

Result simulate(const Experiment& experiment, RunOptions options) {
  Result result;
  options.trace = &result.trace;
  result.outcome = runExperiment(experiment, options);
  return result;
}

Result simulate(const ExperimentBundle& bundle, EngineKind engine) {
  return simulate(resolve(bundle), {.engine = engine});
}

std::int64_t saveRun(Project& project, const RunRecord& record, const ExperimentBundle& bundle,
                     const Trace& trace) {
  SampleSpool samples(project.path());
  samples.append(trace);
  return project.saveRun(record, bundle.snapshot(), samples);
}

Trace storedTrace(const Project& project, std::int64_t id) {
  Trace trace;
  project.readSamples(id, [&](const Trace& chunk) { trace.append(chunk); });
  return trace;
}

ExperimentBundle bundleOf(const std::string& text, const std::map<std::string, std::string>& files) {
  return readExperiment(text, "test.toml", [&](FileRole /*role*/, const std::string& name) {
    const auto entry = catalogueFile(name);
    return files.contains(name) ? Blob(files.at(name))
                                : (entry ? Blob(std::string(*entry)) : std::optional<Blob>());
  });
}

EngineKind engineUnderTest() {
  return engineNamed(qEnvironmentVariable("TWINBENCH_ENGINE", "auto").toStdString());
}

std::string Rig::text() const {
  return fmt::format(
      "[mechanism]\nmodel = \"model.xml\"\n{}[simulation]\n{}\n{}\n"
      "[[joint]]\nname = \"hinge\"\nactuator = \"{}\"\nreference = {}\n{}\n[joint.parameters]\n{}\n",
      mechanism.empty() ? "" : mechanism + '\n', duration > 0 ? fmt::format("duration = {}", duration) : "",
      simulation, actuator, reference, joint, parameters);
}

ExperimentBundle Rig::bundle() const {
  std::map<std::string, std::string> all = files;
  all.emplace("model.xml", model);
  return bundleOf(text(), all);
}

}  // namespace twinbench::test
