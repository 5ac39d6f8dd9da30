// The part of Project that keeps runs.

#include <fmt/core.h>

#include <algorithm>

#include "storage/project/compression.h"
#include "storage/project/database.h"
#include "storage/project/project.h"

namespace twinbench {
namespace {

constexpr std::size_t samplesPerChunk = 65'536;

struct PackedChunk {
  std::size_t channel;
  std::size_t firstSample;
  std::string frame;
};

std::vector<PackedChunk> pack(const Trace& trace) {
  std::vector<PackedChunk> chunks;
  for (std::size_t channel = 0; channel < trace.channels.size(); ++channel) {
    const std::span<const double> values = trace.channels[channel].values;
    for (std::size_t first = 0; first < values.size(); first += samplesPerChunk) {
      chunks.push_back(
          {channel, first,
           packSamples(values.subspan(first, std::min(samplesPerChunk, values.size() - first)))});
    }
  }
  return chunks;
}

void insertOutcome(Database& database, std::int64_t run, const RunOutcome& outcome) {
  for (std::size_t i = 0; i < outcome.scores.size(); ++i) {
    const Score& score = outcome.scores[i];
    const ErrorStatistics& error = score.error;
    database.execute("INSERT INTO score VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", run, i,
                     score.channel, score.unit, score.window, score.recording, score.synthetic, score.shift,
                     error.rmse, error.mae, error.max, error.bias, error.samples, error.missing,
                     score.referenceRmse);
  }
  for (std::size_t i = 0; i < outcome.edits.size(); ++i) {
    const LiveEdit& edit = outcome.edits[i];
    database.execute("INSERT INTO run_edit VALUES (?, ?, ?, ?, ?, ?, ?)", run, i, edit.tick, edit.time,
                     edit.joint, edit.path, edit.value);
  }
  for (std::size_t i = 0; i < outcome.warnings.size(); ++i) {
    database.execute("INSERT INTO run_warning VALUES (?, ?, ?)", run, i, outcome.warnings[i]);
  }
}

/// Reads a statement's current row by column name.
class Row {
 public:
  explicit Row(SQLite::Statement& statement) : statement_(statement) {}

  [[nodiscard]] std::string text(const char* column) const {
    return statement_.getColumn(column).getString();
  }
  [[nodiscard]] double real(const char* column) const { return statement_.getColumn(column).getDouble(); }
  [[nodiscard]] std::int64_t integer(const char* column) const {
    return statement_.getColumn(column).getInt64();
  }

 private:
  SQLite::Statement& statement_;
};

void readDetails(Database& database, std::int64_t run, RunOutcome& outcome) {
  for (auto scores = database.query("SELECT * FROM score WHERE run = ? ORDER BY position", run);
       scores.executeStep();) {
    const Row row(scores);
    outcome.scores.push_back({row.text("channel"),
                              row.text("unit"),
                              row.text("time_window"),
                              row.text("recording"),
                              row.integer("synthetic") != 0,
                              row.real("shift"),
                              {row.real("rmse"), row.real("mae"), row.real("max"), row.real("bias"),
                               row.integer("samples"), row.integer("missing")},
                              row.real("reference_rmse")});
  }
  for (auto edits = database.query("SELECT * FROM run_edit WHERE run = ? ORDER BY position", run);
       edits.executeStep();) {
    const Row row(edits);
    outcome.edits.push_back(
        {row.integer("tick"), row.real("time"), row.text("joint"), row.text("path"), row.real("value")});
  }
  for (auto warnings = database.query("SELECT * FROM run_warning WHERE run = ? ORDER BY position", run);
       warnings.executeStep();) {
    outcome.warnings.push_back(Row(warnings).text("message"));
  }
}

RunRecord readRun(Database& database, const Row& row) {
  const bool completed = row.text("status") == nameOf(RunStatus::Completed);
  RunRecord record{.id = row.integer("id"),
                   .experiment = row.text("experiment"),
                   .label = row.text("label"),
                   .snapshot = row.text("snapshot"),
                   .created = row.text("created"),
                   .provenance = {row.text("program_version"), row.text("mujoco_version"),
                                  row.text("processor"), static_cast<std::uint32_t>(row.integer("seed"))},
                   .outcome = {.status = completed ? RunStatus::Completed : RunStatus::Diverged,
                               .failure = row.text("failure"),
                               .engine = row.text("engine"),
                               .step = row.real("step"),
                               .simulatedSeconds = row.real("simulated_seconds"),
                               .wallSeconds = row.real("wall_seconds")}};
  readDetails(database, record.id, record.outcome);
  return record;
}

}  // namespace

std::int64_t Project::saveRun(const RunRecord& record, const Snapshot& inputs, const Trace& trace) {
  const RunOutcome& outcome = record.outcome;
  if (outcome.status == RunStatus::Cancelled) {
    throw std::logic_error("a cancelled run cannot be repeated, so it is not stored");
  }
  const std::vector<PackedChunk> chunks = pack(trace);  // Before the lock, which others may be waiting for.
  std::int64_t id = 0;
  database_->write([&] {
    insertSnapshot(inputs);
    const Provenance& provenance = record.provenance;
    database_->execute(
        "INSERT INTO run (experiment, label, snapshot, program_version, mujoco_version, processor, seed, "
        "engine, "
        "status, failure, step, simulated_seconds, wall_seconds) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
        "?)",
        record.experiment, record.label, inputs.hash(), provenance.programVersion, provenance.mujocoVersion,
        provenance.processor, provenance.seed, outcome.engine, nameOf(outcome.status), outcome.failure,
        outcome.step, outcome.simulatedSeconds, outcome.wallSeconds);
    id = database_->lastRowId();
    insertOutcome(*database_, id, outcome);
    for (std::size_t i = 0; i < trace.channels.size(); ++i) {
      database_->execute("INSERT INTO run_channel VALUES (?, ?, ?, ?)", id, i, trace.channels[i].name,
                         trace.channels[i].unit);
    }
    for (const PackedChunk& chunk : chunks) {
      database_->execute("INSERT INTO run_chunk VALUES (?, ?, ?, ?)", id, chunk.channel, chunk.firstSample,
                         Bytes{chunk.frame});
    }
  });
  return id;
}

std::vector<RunRecord> Project::runs() const {
  return database_->read([&] {
    std::vector<RunRecord> records;
    for (auto rows = database_->query("SELECT * FROM run ORDER BY id"); rows.executeStep();) {
      records.push_back(readRun(*database_, Row(rows)));
    }
    return records;
  });
}

RunRecord Project::run(std::int64_t id) const {
  return database_->read([&] {
    auto rows = database_->query("SELECT * FROM run WHERE id = ?", id);
    if (!rows.executeStep()) {
      auto last = database_->query("SELECT coalesce(max(id), 0) FROM run");
      last.executeStep();
      const std::int64_t latest = last.getColumn(0).getInt64();
      throw InputError(
          fmt::format("holds no run {}; {}", id,
                      latest == 0 ? "it has no runs yet" : fmt::format("its latest is {}", latest)));
    }
    return readRun(*database_, Row(rows));
  });
}

Trace Project::trace(std::int64_t id) const {
  return database_->read([&] {
    Trace trace;
    for (auto channels = database_->query("SELECT * FROM run_channel WHERE run = ? ORDER BY position", id);
         channels.executeStep();) {
      const Row row(channels);
      Channel& channel = trace.channels.emplace_back(Channel{row.text("name"), row.text("unit")});
      channel.values.reserve(trace.size());
      for (auto chunks = database_->query(
               "SELECT data FROM run_chunk WHERE run = ? AND channel = ? ORDER BY first_sample", id,
               row.integer("position"));
           chunks.executeStep();) {
        unpackSamples(bytesOf(chunks.getColumn(0)), channel.values);
      }
    }
    const bool even = std::all_of(trace.channels.begin(), trace.channels.end(), [&](const Channel& channel) {
      return channel.values.size() == trace.size();
    });
    if (trace.size() == 0 || !even) {
      throw InputError(
          fmt::format("is damaged: samples of run {} are missing. Restore it from a backup", id));
    }
    return trace;
  });
}

}  // namespace twinbench
