#pragma once

namespace twinbench {

class Database;

/// Format 7 has the tables of format 6. It rewrites what earlier formats stored differently, so that nothing
/// but this migration need know of those:
///
/// - A run from before format 4 gets a basis.
/// - A URDF's meshes from before format 3 get the names that the URDF has for them.
/// - A text in UTF-16 with no byte-order mark gets one.
/// - A study's result is packed again, and each prediction band in it names its channel.
///
/// What is damaged is left as it is, to be reported when it is read.
void convertToFormat7(Database& database);

}  // namespace twinbench
