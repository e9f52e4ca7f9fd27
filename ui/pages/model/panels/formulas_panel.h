#pragma once

#include "ui/pages/model/panels/panel.h"

#include <QTextBrowser>

namespace tightrope::ui {

/// A small model's relaxation, written out as formulas.
class FormulasPanel : public Panel {
public:
    explicit FormulasPanel(ModelSession& session);

private:
    void refresh() override;

    QTextBrowser* text_ = new QTextBrowser;
};

} // namespace tightrope::ui
