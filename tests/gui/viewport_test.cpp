#include <QSlider>

#include "tests/gui/workbench.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "viz/plot/signal_plot.h"
#include "viz/scene/viewport.h"

namespace twinbench::test {
namespace {

/// A finished run of a swing to 2 rad, which the recording puts at −1 rad.
struct Swing {
  Scratch home;
  Workbench bench{prepare()};
  Viewport& viewport = bench.find<Viewport>();

  Swing() { bench.run(); }

  std::string prepare() {
    useHome(home);
    home.write("model.xml", linkModel());
    home.write("log.csv", "time,q\n0,0\n1,-1\n");
    return home.write(
        "swing.toml",
        Rig{.reference = steps("2"), .joint = "measured = { file = 'log.csv', position = 'q' }"}.text());
  }
};

void drag(QWidget& widget, Qt::MouseButton button, QPoint by) {
  const QPoint from = widget.rect().center();
  QTest::mousePress(&widget, button, {}, from);
  QTest::mouseMove(&widget, from + by);
  QTest::mouseRelease(&widget, button, {}, from + by);
}

void turnWheel(QWidget& widget) {
  QWheelEvent event(widget.rect().center(), {}, {}, {0, 240}, {}, {}, Qt::NoScrollPhase, false);
  QApplication::sendEvent(&widget, &event);
}

}  // namespace

class ViewportTest : public QObject {
  Q_OBJECT

 private slots:
  void thePictureFollowsTheTimeline() {
    Swing swing;
    swing.bench.click("rewind");
    const QImage atStart = swing.viewport.picture();
    QTest::keyClick(&swing.bench.find<QSlider>("timeline"), Qt::Key_End);
    SceneContent content = swing.viewport.content();
    CHECK_NEAR(content.solid.coordinates.at(0), 2, 0.01);
    QCOMPARE(content.ghosts.at(0).coordinates.at(0), -1.0);
    const QImage atEnd = swing.viewport.picture();
    QVERIFY(atEnd != atStart);
    content.ghosts.clear();
    swing.viewport.setContent(content);
    QVERIFY(swing.viewport.picture() != atEnd);
    swing.bench.click("rewind");
    QVERIFY(swing.viewport.picture() == atStart);
  }

  void theMouseOrbitsPansAndZooms() {
    Swing swing;
    const QImage home = swing.viewport.picture();
    const std::vector<std::function<void()>> gestures{[&] {
                                                        drag(swing.viewport, Qt::LeftButton, {60, 10});
                                                      },
                                                      [&] {
                                                        drag(swing.viewport, Qt::RightButton, {60, 10});
                                                      },
                                                      [&] { turnWheel(swing.viewport); }};
    for (const auto& gesture : gestures) {
      gesture();
      QVERIFY(swing.viewport.picture() != home);
      QTest::mouseDClick(&swing.viewport, Qt::LeftButton);
      QVERIFY(swing.viewport.picture() == home);
    }
  }

  void f12TogglesTheOverlay() {
    Swing swing;
    const QImage plain = swing.viewport.picture();
    swing.bench.press(Qt::Key_F12);
    QTRY_VERIFY(swing.viewport.picture() != plain);
    swing.bench.press(Qt::Key_F12);
    QVERIFY(swing.viewport.picture() == plain);
  }

  void thePlotsOverlayTheSignalsAndShareTheClock() {
    Swing swing;
    auto& plot = swing.bench.find<SignalPlot>();
    QStringList names;
    for (const Curve& curve : plot.lanes().at(0).curves) {
      names << curve.name;
    }
    QCOMPARE(names, (QStringList{"Recorded", "Reference", "#1 PULSE115"}));
    CHECK_NEAR(plot.lanes().at(1).curves.at(0).value->back(), 2 - -1, 0.01);
    QCOMPARE(plot.lanes().at(2).bands.size(), 1);  // The step reaches the voltage limit.

    QWidget& canvas = *plot.childAt(plot.rect().center());
    QTest::mouseClick(&canvas, Qt::LeftButton);
    CHECK_NEAR(swing.bench.workspace.playhead.time(), 0.5,
               0.06);  // The axis's labels take some of the width.
    turnWheel(canvas);
    CHECK_NEAR(plot.view().second - plot.view().first, 0.64, 1e-9);
    swing.bench.choose("lowerChannel", "Current q");
    swing.bench.settle();
    QCOMPARE(plot.lanes().at(2).label, "Current q [A]");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::ViewportTest)
#include "viewport_test.moc"
