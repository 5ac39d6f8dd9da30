#include "ui/widgets/table_view.h"

#include <QAction>
#include <QEvent>
#include <QFileDialog>
#include <QHeaderView>
#include <QMessageBox>
#include <QStyledItemDelegate>

#include "core/base/error.h"
#include "storage/file/output_guard.h"
#include "storage/recording/text/csv_writer.h"
#include "ui/document/qt_text.h"
#include "ui/widgets/fields.h"
#include "viz/plot/colours.h"

namespace twinbench {
namespace {

class PaddedCells : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    return QStyledItemDelegate::sizeHint(option, index) + QSize(padding, 4);
  }

  int padding = 14;  ///< Pixels.
};

constexpr int toneRole = Qt::UserRole;

void offerExport(QWidget* widget, const QString& text, const QString& filters,
                 const std::function<void(const QString&)>& write) {
  auto* action = new QAction(text, widget);
  action->setObjectName(widget->objectName() + ".export");
  widget->addAction(action);
  widget->setContextMenuPolicy(Qt::ActionsContextMenu);
  QObject::connect(action, &QAction::triggered, widget, [=] {
    chooseFileToWrite(widget, QString(text).remove('&').remove("…"), widget->objectName(), filters,
                      [=](const QString& path) {
                        try {
                          write(path);
                        } catch (const Error& error) {
                          auto* box = new QMessageBox(QMessageBox::Warning, TableView::tr("Export"),
                                                      error.what(), QMessageBox::Ok, widget);
                          box->setTextFormat(Qt::PlainText);
                          openDialog(box);
                        }
                      });
  });
}

}  // namespace

QColor inkOf(Table::Tone tone, const QPalette& palette) {
  const QColor green = isDark(palette) ? QColor(0x5FD08E) : QColor(0x14763F);
  return std::array{palette.color(QPalette::Text), green, palette.color(errorRole),
                    palette.color(cautionRole)}
      .at(static_cast<std::size_t>(tone));
}

void offerCsvExport(QTreeWidget* table) {
  offerExport(table, TableView::tr("&Export as CSV…"), TableView::tr("CSV (*.csv)"),
              [table](const QString& path) {
                std::vector<std::vector<std::string>> rows;
                const auto add = [&](const QTreeWidgetItem* item) {
                  rows.emplace_back();
                  for (int column = 0; column < table->columnCount(); ++column) {
                    rows.back().push_back(item->text(column).replace('\n', ' ').toStdString());
                  }
                };
                add(table->headerItem());
                for (QTreeWidgetItemIterator row(table); *row != nullptr; ++row) {
                  add(*row);
                }
                writeCells(path.toStdString(), rows);
              });
}

void offerPlotExport(QWidget* plot, const std::function<PlotPicture()>& picture) {
  offerExport(plot, TableView::tr("&Export the Plot…"),
              TableView::tr("PNG (*.png);;SVG (*.svg);;PDF (*.pdf)"), [picture](const QString& path) {
                requireReplaceable(path.toStdString());
                picture().save(path);
              });
}

TableView::TableView(const QString& name, QWidget* parent) : QTreeWidget(parent) {
  setObjectName(name);
  setRootIsDecorated(false);
  setUniformRowHeights(true);
  setItemDelegate(new PaddedCells(this));
  setFrameShape(QFrame::NoFrame);
  header()->setStretchLastSection(false);
  offerCsvExport(this);
}

void TableView::setTable(const Table& table) {
  const auto fill = [&](QTreeWidgetItem* item, const std::vector<std::string>& cells) {
    for (int column = 0; column < static_cast<int>(cells.size()); ++column) {
      const bool isText = column < static_cast<int>(table.textColumns);
      item->setText(column, toQt(cells[column]));
      item->setToolTip(column, isText ? plainToolTip(item->text(column)) : QString());
      item->setTextAlignment(column, (isText ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
    }
  };
  clear();
  setColumnCount(static_cast<int>(table.headings.size()));
  fill(headerItem(), table.headings);
  for (const Table::Row& row : table.rows) {
    auto* item = new QTreeWidgetItem(this);
    fill(item, row.cells);
    item->setData(0, toneRole, static_cast<int>(row.tone));
  }
  header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  header()->setMaximumSectionSize(std::max(width() * 4 / 5, 300));
  colourRows();
}

void TableView::fitToRows() {
  static_cast<PaddedCells*>(itemDelegate())->padding = 5;
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  header()->setSectionResizeMode(0, QHeaderView::Stretch);
  setFixedHeight(header()->sizeHint().height() + topLevelItemCount() * sizeHintForRow(0) + 2);
}

void TableView::colourRows() {
  for (QTreeWidgetItemIterator row(this); *row != nullptr; ++row) {
    for (int column = 0; column < columnCount(); ++column) {
      (*row)->setForeground(column,
                            inkOf(static_cast<Table::Tone>((*row)->data(0, toneRole).toInt()), palette()));
    }
  }
}

void TableView::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) {
    colourRows();
  }
  QTreeWidget::changeEvent(event);
}

}  // namespace twinbench
