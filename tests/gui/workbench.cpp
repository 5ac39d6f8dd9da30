#include "tests/gui/workbench.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QPointer>
#include <QSettings>
#include <QSlider>
#include <QStyleOptionSlider>
#include <QTabBar>
#include <QTabWidget>
#include <QTest>
#include <QTreeWidget>

#include "tests/support/patience.h"
#include "tests/support/scratch.h"
#include "ui/window/theme.h"

namespace twinbench::test {
namespace {

void require(bool condition, const QString& fault) {
  if (!condition) {
    throw std::runtime_error(fault.toStdString());
  }
}

template <class Widget>
Widget* usable(Widget& widget) {
  require(widget.isVisible() && widget.isEnabled(), widget.objectName() + " cannot be used");
  return &widget;
}

}  // namespace

void useHome(const Scratch& scratch) {
  QApplication::setOrganizationName("twinbench-test");
  qputenv("XDG_DATA_HOME", scratch.path("data").c_str());
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, scratch.path("settings").c_str());
  applyTheme(savedTheme());
}

Workbench::Workbench(const std::string& file) {
  window.show();
  activate();
  window.open({file.c_str()});
  settle();
}

Workbench::~Workbench() {
  window.close();
}

void Workbench::settle() {
  const auto isPending = [](const QTimer* timer) { return timer->isSingleShot() && timer->isActive(); };
  const auto isQuiet = [&] {
    return workspace.jobs.isIdle() && std::ranges::none_of(window.findChildren<QTimer*>(), isPending);
  };
  require(QTest::qWaitFor(isQuiet, patience()), "a job did not end, or a panel did not refresh");
  QApplication::processEvents();  // A plot draws one turn of the event loop later.
  QApplication::processEvents();
}

void Workbench::activate() {
  window.activateWindow();
  require(QTest::qWaitForWindowActive(&window, patience()), "the window did not become active");
}

void Workbench::press(QKeyCombination keys) {
  QTest::keyClick(&window, keys.key(), keys.keyboardModifiers());
}

void Workbench::type(const QString& field, const QString& text) {
  QLineEdit* editor = usable(find<QLineEdit>(field));
  editor->setFocus();
  editor->selectAll();
  QTest::keyClick(editor, Qt::Key_Delete);
  QTest::keyClicks(editor, text);
  QTest::keyClick(editor, Qt::Key_Tab);
}

void Workbench::choose(const QString& comboBox, const QString& item) {
  QComboBox* box = usable(find<QComboBox>(comboBox));
  const int wanted = box->findText(item);
  require(wanted >= 0, comboBox + " does not offer " + item);
  box->showPopup();
  box->view()->setCurrentIndex(box->model()->index(wanted, 0));
  QTest::keyClick(box->view(), Qt::Key_Return);
}

void Workbench::click(const QString& button) {
  QTest::mouseClick(usable(find<QAbstractButton>(button)), Qt::LeftButton);
}

void Workbench::clickRow(const QString& text, bool tickBox) {
  const auto& tree = find<QTreeWidget>("project");
  const QList<QTreeWidgetItem*> rows = tree.findItems(text, Qt::MatchExactly | Qt::MatchRecursive);
  require(rows.size() == 1, "the tree has no one row " + text);
  const QRect area = tree.visualItemRect(rows.front());
  QTest::mouseClick(tree.viewport(), Qt::LeftButton, {},
                    tickBox ? QPoint(area.left() + 9, area.center().y()) : area.center());
  settle();
}

void Workbench::chooseOnRow(const QString& text, const QString& action) {
  const auto& tree = find<QTreeWidget>("project");
  const QList<QTreeWidgetItem*> rows = tree.findItems(text, Qt::MatchStartsWith | Qt::MatchRecursive);
  require(rows.size() == 1, "the tree has no one row " + text);
  QContextMenuEvent event(QContextMenuEvent::Mouse, tree.visualItemRect(rows.front()).center(), {});
  QApplication::sendEvent(tree.viewport(), &event);
  auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
  require(menu != nullptr, text + " has no menu");
  QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(&find<QAction>(action)).center());
  settle();
}

void Workbench::trigger(const QString& action) {
  require(find<QAction>(action).isEnabled(), action + " cannot be used");
  find<QAction>(action).trigger();
  settle();
}

void Workbench::openTab(const QString& title) {
  QTabBar* bar = find<QTabWidget>("tabs").tabBar();
  int index = 0;
  while (index < bar->count() && bar->tabText(index) != title) {
    ++index;
  }
  QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
  require(bar->currentIndex() == index, "there is no tab " + title);
  settle();
}

void Workbench::giveFile(const std::string& path) {
  QLineEdit* name = usable(find<QLineEdit>("fileNameEdit"));
  const QPointer<QWidget> dialog = name->window();
  dialog->activateWindow();
  require(QTest::qWaitForWindowActive(dialog, patience()), "the file dialog did not become active");
  name->setFocus();
  name->selectAll();
  name->insert(path.c_str());  // As if pasted, since typing would bring up suggestions.
  QTest::keyClick(name, Qt::Key_Return);
  require(dialog.isNull() || !dialog->isVisible(), "the file dialog did not take the name");
  settle();
}

void Workbench::accept() {
  const QPointer<QAbstractButton> button = &find<QAbstractButton>("ok");
  click("ok");
  settle();
  require(button.isNull() || !button->isVisible(), "the dialog stayed open");
  activate();
}

void Workbench::dropAll(const std::vector<std::string>& files) {
  QList<QUrl> urls;
  for (const std::string& file : files) {
    urls << QUrl::fromLocalFile(file.c_str());
  }
  QMimeData data;
  data.setUrls(urls);
  QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(&window, &enter);
  QDropEvent dropped({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(&window, &dropped);
  settle();
}

void Workbench::run() {
  choose("speed", "Fastest");
  press(Qt::Key_F5);
  require(workspace.runner.isRunning(), "F5 started no run");
  settle();
}

void Workbench::grab(const QString& slider) {
  grabbed_ = usable(find<QSlider>(slider));
  QStyleOptionSlider option;
  option.initFrom(grabbed_);
  option.maximum = grabbed_->maximum();
  option.sliderPosition = grabbed_->value();
  pointer_ = grabbed_->style()
                 ->subControlRect(QStyle::CC_Slider, &option, QStyle::SC_SliderHandle, grabbed_)
                 .center();
  QTest::mousePress(grabbed_, Qt::LeftButton, {}, pointer_);
  require(grabbed_->isSliderDown(), "missed the handle of " + slider);
}

void Workbench::dragBy(int pixels) {
  pointer_.rx() += pixels;
  QTest::mouseMove(grabbed_, pointer_);
}

void Workbench::release() {
  QTest::mouseRelease(grabbed_, Qt::LeftButton, {}, pointer_);
}

std::string Workbench::label(const QString& name) {
  QString text;
  for (const QLabel* each : window.findChildren<QLabel*>(name)) {
    text += each->isVisible() ? each->text().replace("&nbsp;", " ") : QString();
  }
  return text.toStdString();
}

std::string Workbench::field(const QString& name) {
  return find<QLineEdit>(name).text().toStdString();
}

std::string Workbench::results() {
  return rows("results");
}

std::string Workbench::rows(const QString& table) {
  QString text;
  for (QTreeWidgetItemIterator row(&find<QTreeWidget>(table)); *row != nullptr; ++row) {
    for (int column = 0; column < (*row)->columnCount(); ++column) {
      text += (*row)->text(column) + '|';
    }
    text += '\n';
  }
  return text.toStdString();
}

void Workbench::photograph(const QString& name, QWidget* dialog) {
  if (const QString folder = qEnvironmentVariable("TWINBENCH_SCREENSHOTS"); !folder.isEmpty()) {
    settle();
    require((dialog != nullptr ? dialog : &window)->grab().save(folder + '/' + name + ".png"),
            "cannot write into " + folder);
  }
}

}  // namespace twinbench::test
