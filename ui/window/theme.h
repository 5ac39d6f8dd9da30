#pragma once

namespace twinbench {

enum class Theme { Light, Dark };

/// The theme that the user last chose.
Theme savedTheme();

/// Gives the whole application this look, and remembers it.
void applyTheme(Theme theme);

}  // namespace twinbench
