#include "ui/pages/dataset/column_chooser.h"

#include <QRegularExpression>

namespace tightrope::ui {
namespace {

using Role = PreviewColumn::Role;

QString withCommas(const std::vector<std::string>& names) {
    QStringList shown;
    std::ranges::transform(names, std::back_inserter(shown), toQt);
    return shown.join(", ");
}

} // namespace

QString roleName(Role role) {
    return role == Role::Feature ? Tr::tr("feature")
           : role == Role::Label ? Tr::tr("label")
                                 : Tr::tr("ignored");
}

ColumnChooser::ColumnChooser()
    : ignored_(
          makeNamesField(options_.ignoredColumns,
                         Tr::tr("Columns to leave out, with commas between: a table's by name, and "
                                "a CoNLL file's by number."))),
      kept_(
          makeNamesField(options_.keptColumns,
                         Tr::tr("Columns that are features although they look like identifiers, or "
                                "categories although they mix numbers with words."))) {
    labels_->setObjectName("labelCount");
    ignored_->setObjectName("ignoredColumns");
    labels_->setPlaceholderText(Tr::tr("6, -6, names or an XML file"));
    labels_->setToolTip(plainToolTip(
        Tr::tr("N for the first N columns, -N for the last N, names with commas between, the "
               "name of one column that lists each row's labels, or a Mulan XML file.")));
    list_->setObjectName("columns");
    list_->setAccessibleName(Tr::tr("Columns"));
    list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list_->setLayoutMode(QListView::Batched); // A table may have 100,000 columns.
    list_->setTextElideMode(Qt::ElideNone);
    const auto roleButton = [this](const QString& text, Role role) {
        return pushButton(text, Tr::tr("Gives the selected columns this role."), this,
                          [this, role] { giveRole(role); });
    };
    roles_ = widgetOf(down({list_, across({roleButton(Tr::tr("Label"), Role::Label),
                                           roleButton(Tr::tr("Feature"), Role::Feature),
                                           roleButton(Tr::tr("Ignore"), Role::Ignored)})}));
    form_->addRow(Tr::tr("&Labels"), labels_);
    form_->addRow(Tr::tr("&Word column"), word_);
    form_->addRow(Tr::tr("La&bel column"), label_);
    form_->addRow(documents_);
    form_->addRow(Tr::tr("I&gnore"), ignored_);
    form_->addRow(Tr::tr("&Keep"), kept_);
    setLayout(inset(down({form_, {roles_, 1}, Gap{}})));
    setFixedWidth(19 * fontMetrics().height());

    connect(labels_, &QLineEdit::textEdited, this, [this](const QString& text) {
        options_.labels = text.trimmed() == "-" ? "" : text.trimmed().toStdString();
        options_.labelColumns.clear();
        emit changed();
    });
    documents_->setObjectName("documents");
    documents_->setToolTip(plainToolTip(
        Tr::tr("Each example runs from one -DOCSTART- line to the next, so that a skip-chain joins "
               "words across sentences.")));
    connect(documents_, &QCheckBox::toggled, this, [this](bool on) {
        options_.documents = on;
        emit changed();
    });
    for (QSpinBox* box : {word_, label_}) {
        connect(box, &QSpinBox::valueChanged, this, [this] {
            options_.wordColumn = word_->value();
            options_.labelColumn = label_->value();
            emit changed();
        });
    }
}

QLineEdit* ColumnChooser::makeNamesField(std::vector<std::string>& names, const QString& toolTip) {
    auto* field = new QLineEdit;
    field->setToolTip(plainToolTip(toolTip));
    connect(field, &QLineEdit::textEdited, this, [this, &names](const QString& text) {
        names.clear();
        for (const QString& name :
             text.trimmed().split(QRegularExpression(" *, *"), Qt::SkipEmptyParts)) {
            names.push_back(name.toStdString());
        }
        emit changed();
    });
    return field;
}

void ColumnChooser::clear() {
    const QSignalBlocker quiet(this);
    for (QLineEdit* field : {labels_, ignored_, kept_}) {
        field->clear();
    }
    word_->setValue(0);
    label_->setValue(0);
    documents_->setChecked(false);
    options_ = {};
    list_->clear();
    hide();
}

void ColumnChooser::showChoicesFor(const DataPreview* preview) {
    if (preview == nullptr && !isHidden()) {
        return; // The choice that failed must stay within reach.
    }
    const bool table = preview == nullptr || preview->hasChoices;
    const bool conll = preview == nullptr || preview->schema.format.starts_with("conll");
    setVisible(table || conll);
    form_->setRowVisible(labels_, table);
    form_->setRowVisible(kept_, table);
    form_->setRowVisible(word_, conll);
    form_->setRowVisible(label_, conll);
    form_->setRowVisible(documents_, conll);
    roles_->setVisible(preview != nullptr && table);
    if (preview == nullptr) {
        return;
    }
    for (const auto& [box, column] : {std::pair(word_, preview->schema.wordColumn),
                                      std::pair(label_, preview->schema.labelColumn)}) {
        box->setSpecialValueText(column > 0 && box->value() == 0 ? Tr::tr("auto: %1").arg(column)
                                                                 : "auto");
    }
    columns_ = preview->columns;
    if (list_->count() != std::ssize(columns_)) {
        list_->clear();
        list_->addItems(QStringList(std::ssize(columns_), QString()));
    }
    for (int index = 0; index < list_->count(); ++index) {
        const PreviewColumn& column = columns_[index];
        QListWidgetItem* item = list_->item(index);
        item->setText(roleName(column.role) + ":  " + toQt(column.name));
        item->setToolTip(plainToolTip(toQt(column.name + ": " + column.type)));
        QFont font = list_->font();
        font.setBold(column.role == Role::Label);
        font.setStrikeOut(column.role == Role::Ignored);
        item->setFont(font);
    }
}

void ColumnChooser::giveRole(Role role) {
    DataOptions options = options_;
    options.labels.clear();
    options.labelColumns.clear();
    for (int index = 0; index < list_->count(); ++index) {
        const PreviewColumn& column = columns_[index];
        const bool selected = list_->item(index)->isSelected();
        if (selected && role == Role::Label && !column.canBeLabel) {
            emit refused(Tr::tr("\"%1\" cannot be a label: it holds measurements or dates.")
                             .arg(toQt(column.name)));
            return;
        }
        if ((selected ? role : column.role) == Role::Label) {
            options.labelColumns.push_back(column.name);
        }
        if (!selected || role == column.role) {
            continue;
        }
        std::erase(options.keptColumns, column.name);
        std::erase(options.ignoredColumns, column.name);
        if (role == Role::Ignored) {
            options.ignoredColumns.push_back(column.name);
        } else if (role == Role::Feature && column.role == Role::Ignored) {
            options.keptColumns.push_back(column.name);
        }
    }
    options_ = std::move(options);
    labels_->clear();
    ignored_->setText(withCommas(options_.ignoredColumns));
    kept_->setText(withCommas(options_.keptColumns));
    emit changed();
}

} // namespace tightrope::ui
