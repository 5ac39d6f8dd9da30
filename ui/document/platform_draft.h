#pragma once

#include <QObject>
#include <optional>

#include "core/mechanism/mechanism.h"
#include "core/platform/workspace.h"

namespace twinbench {

class Jobs;

/// A Stewart platform while it is being designed: the values as they were typed, the last of them that can
/// stand, a pose, and the workspace at that pose's orientation. Nothing of it is stored.
class PlatformDraft : public QObject {
  Q_OBJECT

 public:
  using Coordinates = std::array<double, 6>;  ///< In the order of `toolAxisNames`.

  /// Throws InputError unless the design can stand.
  PlatformDraft(Jobs& jobs, const PlatformDesign& design, QObject* parent);
  ~PlatformDraft() override;

  /// Values that cannot stand are kept too, since the next edit may make them good. The pose keeps its
  /// distance from home. One that `continues` the last edit makes one undo step with it.
  void edit(const PlatformDesign& values, bool continues = false);
  /// An edit could not even be read. The fault lasts until the next one.
  void refuse(const QString& fault);
  void undo();
  [[nodiscard]] bool canUndo() const { return !earlier_.empty(); }

  [[nodiscard]] const PlatformDesign& values() const { return values_; }
  /// Why `platform` is not what was typed; empty if it is.
  [[nodiscard]] const QString& fault() const { return fault_; }
  [[nodiscard]] const Platform& platform() const { return platform_; }
  [[nodiscard]] const std::shared_ptr<const Mechanism>& mechanism() const { return mechanism_; }

  void jog(std::size_t axis, double value);
  void goHome();
  [[nodiscard]] const Coordinates& coordinates() const { return coordinates_; }
  [[nodiscard]] const PlatformPose& pose() const { return pose_; }

  /// The last that was worked out; null before the first.
  [[nodiscard]] const std::shared_ptr<const PlatformWorkspace>& workspace() const { return workspace_; }
  [[nodiscard]] bool isWorkspaceCurrent() const { return workspaceFor_ == wantedWorkspace(); }

 signals:
  void designChanged();
  /// This follows a new platform too.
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
  std::vector<PlatformDesign> earlier_;
  QString fault_;
  Platform platform_;
  std::shared_ptr<const Mechanism> mechanism_;
  Coordinates coordinates_{};
  PlatformPose pose_;
  std::shared_ptr<const PlatformWorkspace> workspace_;
  std::optional<WorkspaceKey> workspaceFor_;
};

}  // namespace twinbench
