#pragma once

#include <functional>

class QWidget;

namespace twinbench {

class Workspace;

enum class Leaving { Window, Project, Dialog };

/// Whether leaving would stop a run, a live session, or a job that has taken a while.
/// A dialog stops only its job.
bool wouldStopWork(const Workspace& workspace, Leaving leaving);

/// Calls `leave` at once if that would stop no work, and otherwise only when the user has agreed.
void askBeforeLeaving(const Workspace& workspace, Leaving leaving, QWidget* window,
                      const std::function<void()>& leave);

}  // namespace twinbench
