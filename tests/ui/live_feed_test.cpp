#include "ui/document/live_feed.h"

#include <QTest>
#include <algorithm>
#include <cmath>

#include "tests/support/registry.h"

namespace twinbench::test {
namespace {

Trace ramp(double from, double to, double rate, std::size_t channels) {
  Trace trace{std::vector<Channel>(channels)};
  for (Channel& channel : trace.channels) {
    channel.values.resize(std::lround((to - from) * rate));
    std::ranges::generate(channel.values, [&, sample = 0]() mutable { return from + sample++ / rate; });
  }
  return trace;
}

}  // namespace

class LiveFeedTest : public QObject {
  Q_OBJECT

 private slots:
  void theFeedStaysBoundedIfNobodyTakesIt() {
    LiveFeed inbox;
    inbox.take({.events = {{0, LiveEvent::Kind::Alarm, "The first"}}});
    for (int second = 0; second < 150; ++second) {
      const LiveEvent overrun{0, LiveEvent::Kind::Overrun};
      inbox.take({1.0 + second,
                  ramp(second, second + 1, 1000, 300),
                  ramp(second, second + 1, 200, 5),
                  {overrun, overrun, {0, LiveEvent::Kind::Dropped}}});
      QVERIFY(inbox.twin.size() * 300 * sizeof(double) <= LiveFeed::maxBytes);
      QVERIFY(inbox.rig.size() <= 200 * (1.2 * LiveFeed::span) && inbox.events.size() <= LiveFeed::maxEvents);
    }
    LiveFeed shown;
    shown.takeOver(inbox);
    QCOMPARE(inbox.twin.size(), 0);
    QCOMPARE(shown.twin.time().back(), 149.999);
    QVERIFY(shown.rig.time().front() <= 140);
    QCOMPARE(shown.events.front().latest.text, "The first");
    QCOMPARE(shown.events.end()[-2].count, 2);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::LiveFeedTest)
#include "live_feed_test.moc"
