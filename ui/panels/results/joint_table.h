#pragma once

#include <QTreeWidget>

namespace twinbench {

class Workspace;

/// Fewer joints get no table and no grid of plots.
inline constexpr std::size_t minListedJoints = 3;

/// The figures of the run in front, in a row for each joint, sorted by any column. Its current row is the
/// joint that the other panels show.
class JointTable : public QTreeWidget {
  Q_OBJECT

 public:
  explicit JointTable(Workspace& workspace, QWidget* parent = nullptr);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void refresh();
  void showJoint();

  Workspace& workspace_;
};

}  // namespace twinbench
