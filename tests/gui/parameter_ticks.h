#pragma once

#include <QApplication>
#include <QTest>
#include <QTreeWidget>

#include "tests/gui/workbench.h"

namespace twinbench::test {

/// Finds a parameter with the filter, and clicks its tick box.
inline void tick(Workbench& bench, const QString& path) {
  bench.type("identify.filter", path);
  auto& tree = bench.find<QTreeWidget>("identify.parameters");
  QTreeWidgetItemIterator row(&tree);
  while (*row != nullptr && (*row)->data(0, Qt::UserRole) != path) {
    ++row;
  }
  QVERIFY2(*row != nullptr, qPrintable(path));
  const QRect area = tree.visualRect(tree.indexFromItem(*row));
  QTest::mouseClick(tree.viewport(), Qt::LeftButton, {}, {area.left() + 9, area.center().y()});
  bench.type("identify.filter", "");
  QApplication::processEvents();  // The tree places the new fields.
}

}  // namespace twinbench::test
