#pragma once

#include "ui/pages/model/questions/side_list.h"

#include <QLineEdit>
#include <QStringListModel>

namespace tightrope::ui {

/// The trial clamps and then the evidence, with a line in which to type more.
class EvidenceList : public SideList {
public:
    explicit EvidenceList(ModelSession& session);

private:
    void refresh() override;
    void offerStates();
    std::vector<int> chosenVariables() const;

    QLineEdit* entry_ = new QLineEdit;
    QStringListModel* offered_ = new QStringListModel(this);
    bool isOfferOutdated_ = true;
    QToolButton* keep_;
    QToolButton* drop_;
    QToolButton* remove_;
};

} // namespace tightrope::ui
