#pragma once

#include <QObject>
#include <optional>

#include "core/mechanism/mechanism.h"
#include "core/platform/workspace.h"

namespace twinbench {

class Jobs;

/// A Stewart platform while it is being designed: the values as they were typed, the last valid design, a
/// pose, and the workspace at that pose's orientation. Nothing of it is stored.
class PlatformDraft : public QObject {
  Q_OBJECT

 public:
  using Coordinates = std::array<double, 6>;  ///< In the order of `toolAxisNames`.

  /// Throws InputError unless the design is valid.
  PlatformDraft(Jobs& jobs, const PlatformDesign& design, QObject* parent);
  ~PlatformDraft() override;

  /// Invalid values are kept too, since the next edit may make them valid. The pose keeps its
  /// distance from home. An edit that `continues` the last one makes one undo step with it.
  void edit(const PlatformDesign& values, bool continues = false);
  /// Reports an edit that could not be parsed. The error lasts until the next edit.
  void refuse(const QString& error);
  void undo();
  [[nodiscard]] bool canUndo() const { return !undoHistory_.empty(); }

  [[nodiscard]] const PlatformDesign& values() const { return values_; }
  /// Why `platform` is not what was typed; empty if it is.
  [[nodiscard]] const QString& error() const { return error_; }
  [[nodiscard]] const Platform& platform() const { return platform_; }
  [[nodiscard]] const std::shared_ptr<const Mechanism>& mechanism() const { return mechanism_; }

  void jog(std::size_t axis, double value);
  void goHome();
  [[nodiscard]] const Coordinates& coordinates() const { return coordinates_; }
  [[nodiscard]] const PlatformPose& pose() const { return pose_; }

  /// The last workspace that was computed; null before the first.
  [[nodiscard]] const std::shared_ptr<const PlatformWorkspace>& workspace() const { return workspace_; }
  [[nodiscard]] bool isWorkspaceCurrent() const { return workspaceFor_ == wantedWorkspace(); }

 signals:
  void designChanged();
  /// Also emitted when the design changes.
  void poseChanged();
  void workspaceChanged();

 private:
  /// All that a workspace depends on.
  using WorkspaceKey = std::pair<PlatformDesign, Rotation>;

  void take(const PlatformDesign& values);
  void place();
  [[nodiscard]] WorkspaceKey wantedWorkspace() const;
  void updateWorkspace();

  Jobs& jobs_;
  QString jobKey_;
  PlatformDesign values_;
  std::vector<PlatformDesign> undoHistory_;
  QString error_;
  Platform platform_;
  std::shared_ptr<const Mechanism> mechanism_;
  Coordinates coordinates_{};
  PlatformPose pose_;
  std::shared_ptr<const PlatformWorkspace> workspace_;
  std::optional<WorkspaceKey> workspaceFor_;
};

}  // namespace twinbench
