#include "ui/pages/run/bound_view.h"

#include "ui/support/labels.h"
#include "ui/support/numbers.h"

#include <tightrope/bounds/bounds.h>

#include <QDoubleSpinBox>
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
    if (target == 1 && !report.vacuous()) {
        return {};
    }
    const std::optional<double> needed = examplesNeeded(report, target);
    if (!needed) {
        return QString("No number of examples brings it under %1 unless the loss falls too.")
            .arg(target);
    }
    return QString("All else equal, the number of examples that brings it under %1 is %2.")
        .arg(target)
        .arg(formatFigure(needed));
}

} // namespace

QDoubleSpinBox* makeTargetField() {
    auto* field = new QDoubleSpinBox;
    field->setObjectName("target");
    field->setAccessibleName("Target for the bound");
    field->setToolTip("At 1, the examples needed are those that make the bound informative.");
    field->setLocale(QLocale::c());
    field->setDecimals(3);
    field->setRange(0.001, 1);
    field->setSingleStep(0.05);
    field->setValue(1);
    return field;
}

QString boundVerdict(const BoundReport& report) {
    return toQt(report.name) + " = " + formatFigure(report.value) + ", " + toQt(report.standing());
}

BoundView::BoundView(QWidget* parent) : QTextBrowser(parent) {
    setAccessibleName("Terms and conditions of the bound");
    setTabChangesFocus(true);
    document()->setDocumentMargin(10);
    document()->setDefaultStyleSheet("p { margin: 6px 0 2px 0 } h3 { margin: 0 }");
}

void BoundView::showBound(const BoundReport& report, double target) {
    QString html = "<h3>" + boundVerdict(report).toHtmlEscaped() + "</h3>";
    html += "<p>It bounds " + asHtml(report.quantity) + ". ";
    if (report.vacuous()) {
        html += "That never exceeds 1, so this value says nothing. ";
    }
    html += reachingTarget(report, target) + "</p>";
    html += "<p><b>Conditions</b></p><table cellspacing=0 cellpadding=1>";
    std::vector<BoundCondition> conditions = report.conditions;
    std::ranges::stable_sort(conditions, {}, &BoundCondition::met);
    for (const BoundCondition& condition : conditions) {
        html += condition.met()
                    ? "<tr><td>✓&nbsp;</td><td>" + asHtml(condition.requirement)
                    : "<tr><td><b>✗</b>&nbsp;</td><td>" + asHtml(condition.requirement) +
                          ". <b>Not met:</b> " + asHtml(condition.failure);
        html += "</td></tr>";
    }
    html += "</table>" + termTable("Terms", report.terms) + termTable("Made from", report.inputs);
    html += "<p><b>Formula</b></p><p>" + asHtml(report.formula) + "</p>";
    const int scrolled = verticalScrollBar()->value();
    setHtml(html);
    verticalScrollBar()->setValue(scrolled);
}

} // namespace tightrope::ui
