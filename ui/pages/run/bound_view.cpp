#include "ui/pages/run/bound_view.h"

#include "ui/pages/common/figure_names.h"
#include "ui/support/controls.h"
#include "ui/support/numbers.h"

#include <tightrope/bounds/catalogue.h>
#include <tightrope/experiment/guarantees/advice.h>

#include <QScrollBar>

namespace tightrope::ui {

namespace {

QString asHtml(std::string_view text) {
    return toQt(text).toHtmlEscaped();
}

QString termTable(const QString& heading, const std::vector<BoundTerm>& terms) {
    QString html = "<p><b>" + heading + "</b></p><table cellspacing=0 cellpadding=1>";
    for (const BoundTerm& term : terms) {
        html += "<tr><td align=right>" + formatFigure(term.value) +
                "</td><td>&nbsp;&nbsp;</td><td>" + asHtml(term.label) + "</td></tr>";
    }
    return html + "</table>";
}

QString reachingTarget(const BoundReport& report, double target) {
    if (target == report.vacuousFrom && !report.vacuous()) {
        return {};
    }
    const std::optional<double> needed = examplesNeeded(report, target);
    if (!needed) {
        return Tr::tr("No number of examples brings it under %1 unless the loss falls too.")
            .arg(target);
    }
    return Tr::tr("All else equal, the number of examples that brings it under %1 is %2.")
        .arg(target)
        .arg(formatFigure(needed));
}

} // namespace

QDoubleSpinBox* makeTargetField() {
    QDoubleSpinBox* field = decimalBox(Tr::tr("Target for the bound"), 0, 1, 0);
    field->setDecimals(3);
    field->setSpecialValueText(Tr::tr("not vacuous"));
    return field;
}

double targetFor(const BoundReport& report, const QDoubleSpinBox& field) {
    return field.value() > 0 ? field.value() : report.vacuousFrom;
}

QString boundVerdict(const BoundReport& report) {
    return boundLabel(report.name) + " = " + formatFigure(roundedUp(report.value)) + ", " +
           toQt(report.standing());
}

QString adviceFrom(const RunRecord& record, std::span<const BoundReport> headlines) {
    QStringList claims;
    const auto claim = [&](const QString& words, std::initializer_list<std::string_view> names) {
        const auto report = std::ranges::find_if(headlines, [&](const BoundReport& each) {
            return each.guarantee() && !each.vacuous() && std::ranges::count(names, each.name) > 0;
        });
        if (report != headlines.end() && roundedUp(report->value) < 1) {
            claims << words.arg(100 * roundedUp(report->value));
        }
    };
    claim(Tr::tr("the error is at most %1%"), {"held-out-error"});
    if (claims.isEmpty()) {
        claim(Tr::tr("noisy weights err by at most %1%"), {"sampled-gibbs", "mcallester"});
    }
    claim(Tr::tr("relaxed and exact answers differ by at most %1%"), {"held-out", "corollary-1"});
    const std::optional<std::string> tight = tightByStructure(record);
    QString words;
    if (claims.isEmpty()) {
        words = tight ? Tr::tr("Nothing is guaranteed about the error on new data.")
                      : Tr::tr("Nothing is guaranteed about new data here. The figures below are "
                               "only measured.");
    } else {
        words =
            (claims.size() > 1
                 ? Tr::tr(
                       "Guaranteed with %1% confidence each: on new data like this, %2 on average.")
                 : Tr::tr("Guaranteed with %1% confidence: on new data like this, %2 on average."))
                .arg(100 * (1 - record.spec.delta))
                .arg(claims.join(Tr::tr(", and ")));
    }
    return tight ? words + ' ' + toQt(*tight) : words;
}

BoundView::BoundView(QWidget* parent) : QTextBrowser(parent) {
    setAccessibleName(Tr::tr("Terms and conditions of the bound"));
    setTabChangesFocus(true);
    document()->setDocumentMargin(10);
    document()->setDefaultStyleSheet("p { margin: 6px 0 2px 0 } h3 { margin: 0 }");
}

void BoundView::showBound(const BoundReport& report, std::optional<double> target) {
    QString html = "<h3>" + boundVerdict(report).toHtmlEscaped() + "</h3>";
    html += Tr::tr("<p>It bounds ") + asHtml(report.quantity) + ". ";
    if (report.vacuous()) {
        html +=
            Tr::tr("That never exceeds %1, so this value says nothing. ").arg(report.vacuousFrom);
    }
    html += reachingTarget(report, target.value_or(report.vacuousFrom)) + "</p>";
    if (!report.remark.empty()) {
        html += Tr::tr("<p><b>Examples:</b> ") + asHtml(report.remark) + "</p>";
    }
    html += Tr::tr("<p><b>Conditions</b></p><table cellspacing=0 cellpadding=1>");
    std::vector<BoundCondition> conditions = report.conditions;
    std::ranges::stable_sort(conditions, {}, &BoundCondition::met);
    for (const BoundCondition& condition : conditions) {
        html += condition.met()
                    ? "<tr><td>✓&nbsp;</td><td>" + asHtml(condition.requirement)
                    : "<tr><td><b>✗</b>&nbsp;</td><td>" + asHtml(condition.requirement) +
                          Tr::tr(". <b>Not met:</b> ") + asHtml(condition.failure);
        html += "</td></tr>";
    }
    html += "</table>" + termTable(Tr::tr("Terms"), report.terms) +
            termTable(Tr::tr("Made from"), report.inputs);
    html += Tr::tr("<p><b>Formula</b></p><p>") + asHtml(report.formula) + "</p>";
    html += Tr::tr("<p>The manual and the command line call it <i>%1</i>.</p>")
                .arg(asHtml(report.name));
    const int scrolled = verticalScrollBar()->value();
    setHtml(html);
    verticalScrollBar()->setValue(scrolled);
}

} // namespace tightrope::ui
