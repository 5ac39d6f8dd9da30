#include <random>

#include "storage/wire/mailbox.h"
#include "tests/support/checks.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

using Cause = Refusal::Cause;

const std::string& key() {
  static const std::string text(32, 'k');
  return text;
}

std::optional<Cause> causeOf(const std::string& json) {
  const auto read = readMessage(json);
  return std::holds_alternative<Refusal>(read) ? std::optional(std::get<Refusal>(read).cause) : std::nullopt;
}

std::optional<Cause> causeOf(const Seal::Opened& opened) {
  return opened.refusal ? std::optional(opened.refusal->cause) : std::nullopt;
}

Seal greetedBy(Seal& listener) {
  Seal caller(key(), Seal::Role::Caller);
  caller.open(listener.open(caller.close("{}")).greeting.value());
  return caller;
}

}  // namespace

class WireTest : public QObject {
  Q_OBJECT

 private slots:
  void keysAreFlattenedAsInARecording() {
    const auto fields = std::get<std::vector<MessageField>>(readMessage(
        R"({"t": 1766700000123456789, "arm": {"q": [0.5, {"on": true}], "note": "hot", "gone": null}})" +
        std::string(1, '\0')));
    QCOMPARE(fields.size(), 5);
    QVERIFY(fields[0].value - 1766700000000000000.0L == 123456789);
    QVERIFY(fields[1].path == "arm/q[0]" && fields[1].value == 0.5);
    QVERIFY(fields[2].path == "arm/q[1]/on" && fields[2].value == 1);
    QVERIFY(fields[3].text == "hot" && std::isnan(fields[4].value));
  }

  void whatIsNoMessageHasACause() {
    for (const char* number : {"NaN", "nan", "Infinity", "-Infinity", "inf", "-inf", "1e999"}) {
      QVERIFY2(causeOf(std::string(R"({"q": )") + number + "}") == Cause::NonFinite, number);
    }
    for (const std::string& text : std::vector<std::string>{
             "", "3", "[1]", R"({"q": 1)", R"({"q": 1} x)", R"({"q": 1, "q": 2})", "{\"\xff\": 1}",
             std::string("{}\0{}", 5), R"({"q": )" + std::string(5000, '['),
             "{\"" + std::string(300, 'a') + "\": 1}"}) {
      QVERIFY2(causeOf(text) == Cause::Malformed, text.substr(0, 30).c_str());
    }
  }

  void onlyBareWordsThatAreNotFiniteBecomeNull() {
    QCOMPARE(withNullForNonFinite(
                 "{\"NaN\":NaN, \"a\": [-inf,1e999 ,1e9,true], \"b\": \"x\\\" NaN\", \"c\": nano}"),
             "{\"NaN\":null, \"a\": [null,null ,1e9,true], \"b\": \"x\\\" NaN\", \"c\": nano}");
  }

  void whatIsWrittenReadsBackExactly() {
    std::mt19937 generator(1);
    for (int trial = 0; trial < 500; ++trial) {
      const double value =
          std::ldexp(static_cast<double>(generator()) - 2e9, static_cast<int>(generator() % 120) - 90) / 3;
      MessageText inner;
      inner.number("a \"b\"\n", value);
      MessageText outer;
      outer.object("é", inner);
      const auto fields = std::get<std::vector<MessageField>>(readMessage(outer.json()));
      QVERIFY(fields.at(0).path == "é/a \"b\"\n" && static_cast<double>(fields[0].value) == value);
    }
  }

  void aSealedMessagePassesOnceInAnyOrder() {
    Seal listener(key(), Seal::Role::Listener);
    Seal caller = greetedBy(listener);
    QVERIFY(caller.isGreeted());
    const std::string early = caller.close("1");
    const std::string late = caller.close("2");
    QCOMPARE(listener.open(late).json.value_or(""), "2");
    QCOMPARE(listener.open(early).json.value_or(""), "1");
    QVERIFY(causeOf(listener.open(early)) == Cause::Replayed &&
            causeOf(listener.open(late)) == Cause::Replayed);
    const std::string forgotten = caller.close("3");
    for (int count = 0; count < 1100; ++count) {
      QVERIFY(listener.open(caller.close("4")).json);
    }
    QVERIFY(causeOf(listener.open(forgotten)) == Cause::Replayed);
    const std::string stop = listener.close("stop");
    QVERIFY(causeOf(listener.open(stop)) == Cause::Forged);  // It cannot be turned round.
    QCOMPARE(caller.open(stop).json.value_or(""), "stop");
    QVERIFY(causeOf(caller.open(stop)) == Cause::Replayed);
  }

  void anyChangeIsAForgery() {
    Seal listener(key(), Seal::Role::Listener);
    const std::string sealed = greetedBy(listener).close(R"({"q": 1})");
    for (std::size_t at = 0; at < sealed.size(); ++at) {
      std::string changed = sealed;
      changed[at] = static_cast<char>(changed[at] ^ 1);
      QVERIFY(causeOf(listener.open(changed)) == Cause::Forged);
      QVERIFY(causeOf(listener.open(sealed.substr(0, at))) == Cause::Forged);
    }
    QVERIFY(causeOf(Seal(key() + "x", Seal::Role::Listener).open(sealed)) == Cause::Forged);
    QVERIFY(listener.open(sealed).json);
  }

  void nothingCarriesOverWhenEitherEndStartsAgain() {
    Seal listener(key(), Seal::Role::Listener);
    Seal first(key(), Seal::Role::Caller);
    const std::string greeting = listener.open(first.close("{}")).greeting.value();
    first.open(greeting);
    const std::string command = first.close("go");
    QVERIFY(listener.open(command).json);
    const std::string stop = listener.close("stop");

    Seal second(key(), Seal::Role::Caller);
    second.open(greeting);
    QVERIFY(!second.isGreeted());
    second = greetedBy(listener);
    QVERIFY(causeOf(second.open(stop)) == Cause::Replayed);
    QVERIFY(listener.open(second.close("go")).json);

    Seal restarted(key(), Seal::Role::Listener);
    QVERIFY(!restarted.open(command).json);
    for (int round = 0; round < 2; ++round) {
      second.open(restarted.open(second.close("go")).greeting.value());
    }
    QVERIFY(restarted.open(second.close("go")).json);
  }

  void onlyLoopbackNeedsNoKey() {
    // No socket is made here.
    for (const char* host : {"127.0.0.1", "127.8.0.3", "::1", "localhost"}) {
      QCOMPARE(messageOf([&] { requireKeyBeyondLoopback({host}, ""); }), "");
    }
    for (const char* host : {"0.0.0.0", "::", "192.0.2.7", "2001:db8::1"}) {
      CHECK_CONTAINS(messageOf([&] { requireKeyBeyondLoopback({host}, ""); }), "needs a shared key");
      QCOMPARE(messageOf([&] { requireKeyBeyondLoopback({host}, key()); }), "");
    }
    CHECK_CONTAINS(messageOf([&] { requireKeyBeyondLoopback({"rig"}, key()); }), "is not an IP address");
    Scratch scratch;
    QCOMPARE(readKey(scratch.write("key", "\uFEFF" + key() + "\r\n")), key());
    CHECK_CONTAINS(messageOf([&] { return readKey(scratch.write("key", "secret")); }),
                   "at least 32 characters");
  }

  void aMailboxCountsWhatItDropsFromARealSocket() {
    UdpWire listener({});
    UdpWire caller({});
    CHECK_CONTAINS(messageOf([&] { UdpWire second(listener.local()); }), "Choose another port");
    std::vector<std::string> complaints;
    Mailbox mailbox(listener, "", Seal::Role::Listener,
                    [&](const std::string& text) { complaints.push_back(text); });
    const std::string longest = R"({"q": 1})" + std::string(maxDatagramBytes - 8, ' ');
    std::vector<Endpoint> senders;
    for (const std::string& bytes : {longest + ' ', std::string("[1]"), std::string("{"), std::string("{"),
                                     std::string(R"({"q": NaN})"), longest}) {
      caller.send(listener.local(), bytes);
      QVERIFY(mailbox.poll(listener.now() + 10, [&](const Message& message) {
        senders.push_back(message.from);
        return std::nullopt;
      }));
    }
    QVERIFY(senders == std::vector{caller.local()});
    QCOMPARE(mailbox.dropped(), (std::array<std::int64_t, 6>{3, 1, 1}));
    QCOMPARE(complaints.size(), 4);
    CHECK_CONTAINS(complaints.back(), R"("q" is not a finite number; leave such a value out)");
    QVERIFY(!listener.receive(-unlimited));
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::WireTest)
#include "wire_test.moc"
