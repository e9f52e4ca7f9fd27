#include "ui/views/charts/plot_edits.h"

#include "ui/support/controls.h"
#include "ui/support/notice.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>

#include <cmath>

namespace tightrope::ui {
namespace {

Axis editedAxis(Axis axis, const PlotEdits::OfAxis& edits) {
    axis.title = edits.title.value_or(axis.title);
    axis.from = edits.from ? edits.from : axis.from;
    axis.to = edits.to ? edits.to : axis.to;
    return axis;
}

class PlotEditDialog : public QDialog {
public:
    PlotEditDialog(QWidget* parent, const Plot& plot, PlotEdits edits,
                   const std::function<void(const PlotEdits&)>& accepted)
        : QDialog(parent), edits_(std::move(edits)) {
        setWindowTitle(Tr::tr("Edit the chart"));
        setObjectName("plotEditDialog");
        addWords(Tr::tr("Title"), edits_.title.value_or(plot.title),
                 [this](const QString& text) { edits_.title = text; });
        addAxis("x", plot.x, edits_.x);
        addAxis("y", plot.y, edits_.y);
        QStringList names;
        for (const Series& series : plot.series) {
            if (const QString name = series.name; !name.isEmpty() && !names.contains(name)) {
                names << name;
                addWords(Tr::tr("Series %1").arg(names.size()), edits_.names.value(name, name),
                         [this, name](const QString& text) { edits_.names[name] = text; });
            }
        }
        auto* fields = new QWidget;
        fields->setLayout(form_);
        QDialogButtonBox* buttons = dialogButtons(*this, Tr::tr("Apply"), [this, accepted] {
            if (takeRanges()) {
                accepted(edits_);
                accept();
            }
        });
        buttons->addButton(pushButton(Tr::tr("Reset"), Tr::tr("Takes back every edit."), this,
                                      [this, accepted] {
                                          accepted({});
                                          accept();
                                      }),
                           QDialogButtonBox::ResetRole);
        setLayout(down({{scrolling(fields), 1}, problem_, buttons}));
        resize(32 * fontMetrics().height(), sizeHint().height());
    }

private:
    struct RangeFields {
        Axis axis;
        PlotEdits::OfAxis* edits;
        QLineEdit* from;
        QLineEdit* to;
    };

    static QLineEdit* namedField(const QString& name, const QString& text) {
        auto* field = new QLineEdit(text);
        field->setAccessibleName(name);
        field->setCursorPosition(0);
        return field;
    }

    void addWords(const QString& name, const QString& text,
                  const std::function<void(const QString&)>& take) {
        QLineEdit* field = namedField(name, text);
        connect(field, &QLineEdit::textEdited, this, take);
        form_->addRow(name, field);
    }

    void addAxis(const QString& letter, const Axis& axis, PlotEdits::OfAxis& edits) {
        addWords(Tr::tr("Label of %1").arg(letter), edits.title.value_or(axis.title),
                 [&edits](const QString& text) { edits.title = text; });
        if (!axis.categories.isEmpty()) {
            return;
        }
        const auto end = [&](const QString& name, std::optional<double> value) {
            QLineEdit* field = namedField(
                name, value ? QString::number(*value * (axis.percent ? 100 : 1), 'g', 15) : "");
            field->setPlaceholderText(Tr::tr("auto"));
            return field;
        };
        ranges_.push_back({axis, &edits, end(Tr::tr("%1 from").arg(letter), edits.from),
                           end(Tr::tr("%1 to").arg(letter), edits.to)});
        form_->addRow(
            (axis.percent ? Tr::tr("Range of %1, in %") : Tr::tr("Range of %1")).arg(letter),
            across({ranges_.back().from, plainLabel(Tr::tr("to")), ranges_.back().to}));
    }

    /// Says what is wrong with them, if anything is.
    bool takeRanges() {
        QString problem;
        for (const auto& [axis, edits, from, to] : ranges_) {
            for (const auto& [field, end] : {std::pair(from, &edits->from), {to, &edits->to}}) {
                const QString text = field->text().remove('%').trimmed();
                bool isNumber = false;
                const double value = text.toDouble(&isNumber) / (axis.percent ? 100 : 1);
                *end = text.isEmpty() ? std::nullopt : std::optional(value);
                if (*end && !(isNumber && std::isfinite(value))) {
                    problem = Tr::tr("“%1” is not a number such as 0.05 or 1e6.").arg(text);
                } else if (*end && axis.logarithmic && (value < 0 || (value == 0 && field == to))) {
                    problem = Tr::tr("A logarithmic axis cannot end at %1.").arg(text);
                }
            }
            const Axis result = editedAxis(axis, *edits);
            if (problem.isEmpty() && (edits->from || edits->to) && result.from && result.to &&
                *result.from >= *result.to) {
                problem = Tr::tr("A range must end above its start. Give both of its ends.");
            }
        }
        problem_->say(problem);
        return problem.isEmpty();
    }

    PlotEdits edits_;
    QFormLayout* form_ = new QFormLayout;
    std::vector<RangeFields> ranges_;
    Notice* problem_ = new Notice(Notice::Tone::Problem);
};

} // namespace

Plot PlotEdits::appliedTo(Plot plot) const {
    plot.title = title.value_or(plot.title);
    plot.x = editedAxis(std::move(plot.x), x);
    plot.y = editedAxis(std::move(plot.y), y);
    for (Series& series : plot.series) {
        series.name = names.value(series.name, series.name);
    }
    return plot;
}

void askToEditPlot(QWidget* parent, const Plot& plot, const PlotEdits& edits,
                   const std::function<void(const PlotEdits&)>& accepted) {
    (new PlotEditDialog(parent, plot, edits, accepted))->open();
}

} // namespace tightrope::ui
