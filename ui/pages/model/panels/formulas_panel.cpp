#include "ui/pages/model/panels/formulas_panel.h"

#include "ui/support/labels.h"
#include "ui/support/layouts.h"

#include <tightrope/inference/explore/formulas.h>

#include <QRegularExpression>
#include <QScrollBar>

namespace tightrope::ui {

namespace {

QString formulasAsHtml(std::span<const FormulaGroup> groups) {
    const QRegularExpression spaceWithinATerm(R"((?<=\d) (?=μ)|(?<=[+−]) )");
    QString html;
    for (const auto& [heading, lines] : groups) {
        html += "<p style='margin:6px 0 2px 0'><b>" + toQt(heading).toHtmlEscaped() + "</b></p>";
        for (const std::string& line : lines) {
            html += "<p style='margin:0 0 2px 32px; text-indent:-16px'>" +
                    toQt(line).toHtmlEscaped().replace(spaceWithinATerm, "&nbsp;") + "</p>";
        }
    }
    return html;
}

} // namespace

FormulasPanel::FormulasPanel(ModelSession& session) : Panel(session) {
    text_->setAccessibleName(Tr::tr("The relaxation as formulas"));
    text_->setTabChangesFocus(true);
    text_->setFrameShape(QFrame::NoFrame);
    setLayout(inset(down({text_})));
    connect(&session_, &ModelSession::problemChanged, this, &FormulasPanel::invalidate);
    connect(&job_, &JobRunner::failed, text_, [this](const QString& cause) {
        text_->setPlainText(Tr::tr("Not possible: %1.").arg(cause));
    });
}

void FormulasPanel::refresh() {
    job_.start(
        {},
        [model = session_.model()](const JobContext&) {
            return formulasAsHtml(relaxationAsFormulas(*model.graph, model.clusters));
        },
        [this](const QString& html) {
            const int scrolled = text_->verticalScrollBar()->value();
            text_->setHtml(html);
            text_->verticalScrollBar()->setValue(scrolled);
        });
}

} // namespace tightrope::ui
