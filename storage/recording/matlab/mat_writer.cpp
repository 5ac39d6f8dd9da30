#include "storage/recording/matlab/mat_writer.h"

#include <matio.h>

#include <array>
#include <memory>

#include "core/base/error.h"
#include "storage/file/files.h"
#include "storage/file/temporary_folder.h"
#include "storage/recording/export_names.h"

namespace twinbench {
namespace {

/// The format holds 2 GB in a variable.
constexpr std::size_t maxNumbers = 250'000'000;

using Variable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

Variable owned(matvar_t* variable) {
  if (variable == nullptr) {
    throw std::bad_alloc();
  }
  return {variable, Mat_VarFree};
}

/// It points to `values`, which matio only reads.
Variable columnOf(const char* name, const std::vector<double>& values) {
  std::array<std::size_t, 2> size{values.size(), 1};
  return owned(Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, size.data(),
                             const_cast<double*>(values.data()), MAT_F_DONT_COPY_DATA));
}

/// `text` is ASCII.
Variable textOf(std::string text) {
  std::array<std::size_t, 2> size{text.empty() ? 0U : 1U, text.size()};
  return owned(Mat_VarCreate(nullptr, MAT_C_CHAR, MAT_T_UINT8, 2, size.data(), text.data(), 0));
}

class Struct {
 public:
  explicit Struct(const std::string& name) : variable_(nullptr, Mat_VarFree) {
    std::array<std::size_t, 2> size{1, 1};
    variable_ = owned(Mat_VarCreate(name.c_str(), MAT_C_STRUCT, MAT_T_STRUCT, 2, size.data(), nullptr, 0));
  }

  void add(const std::string& field, Variable value) {
    if (Mat_VarAddStructField(variable_.get(), field.c_str()) != 0) {
      throw std::bad_alloc();
    }
    Mat_VarSetStructFieldByName(variable_.get(), field.c_str(), 0, value.release());
  }

  Variable take() { return std::move(variable_); }

 private:
  Variable variable_;
};

void writeVariables(const Trace& trace, const std::string& path) {
  std::unique_ptr<mat_t, decltype(&Mat_Close)> file(
      Mat_CreateVer(path.c_str(), "MATLAB 5.0 MAT-file, written by Twinbench", MAT_FT_MAT5), Mat_Close);
  const auto require = [&](bool done) {
    if (!done) {
      throw WorkError("cannot write " + path + ". Set TMPDIR to a folder that has room");
    }
  };
  const auto write = [&](const Variable& variable) {
    require(file != nullptr && Mat_VarWrite(file.get(), variable.get(), MAT_COMPRESSION_ZLIB) == 0);
  };
  write(columnOf("time", trace.time()));
  Struct units("units");
  units.add("time", textOf("s"));
  for (const ExportGroup& group : exportGroupsOf(trace, {"time", "units"})) {
    Struct values(group.name);
    Struct groupUnits(group.name);
    for (std::size_t i = 0; i < group.fields.size(); ++i) {
      const Channel& channel = trace.channels[group.channels[i]];
      values.add(group.fields[i], columnOf(nullptr, channel.values));
      groupUnits.add(group.fields[i], textOf(channel.unit));
    }
    write(values.take());
    units.add(group.name, groupUnits.take());
  }
  write(units.take());
  require(Mat_Close(file.release()) == 0);
  // matio does not notice a full disk, which would have taken the last variable.
  file.reset(Mat_Open(path.c_str(), MAT_ACC_RDONLY));
  require(file != nullptr && Variable(Mat_VarRead(file.get(), "units"), Mat_VarFree) != nullptr);
}

}  // namespace

void streamMat(const std::string& path, const std::function<void(const TraceSink&)>& produce) {
  writeFile(path, [&](const WriteText& write) {
    Trace trace;
    produce([&](const Trace& chunk) {
      if ((trace.size() + chunk.size()) * chunk.channels.size() > maxNumbers) {
        throw InputError(path +
                         ": a MAT file holds at most 250 million numbers. Record fewer channels or at a "
                         "lower rate, or export as CSV or MCAP");
      }
      trace.append(chunk);
    });
    if (trace.channels.empty()) {
      trace.channels.push_back({"time", "s"});
    }
    const TemporaryFolder folder;
    writeVariables(trace, folder.path("run.mat"));
    trace = {};
    write(readFile(folder.path("run.mat"), 2 * sizeof(double) * maxNumbers));
  });
}

}  // namespace twinbench
