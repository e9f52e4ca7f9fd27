#pragma once

#include "ui/pages/model/model_session.h"
#include "ui/support/controls.h"

namespace tightrope::ui {

/// The rule of the selected factors. A field that is changed goes to all of them, and leaves their
/// other fields as they are.
class RuleEditor : public QWidget {
public:
    explicit RuleEditor(ModelSession& session);

    /// Follows the session's selection.
    void showRule();

private:
    void connectFields();
    void showKinds(const std::optional<RuleChoice>& rule, bool alike);
    void showStates(const RuleChoice& rule);
    void chooseKind();
    void change(const QString& text, const std::function<void(RuleChoice&)>& alter);
    void changeBound(QLineEdit* field, std::int64_t RuleChoice::* bound, std::int64_t none);

    ModelSession& session_;
    QFormLayout* form_ = new QFormLayout;
    QComboBox* kind_ = choiceBox(Tr::tr("Rule"));
    QComboBox* state_ = choiceBox(Tr::tr("State that counts"));
    QLineEdit* least_ = new QLineEdit;
    QLineEdit* most_ = new QLineEdit;
    QCheckBox* hard_ = new QCheckBox(Tr::tr("Hard"));
    QLineEdit* strength_ = new QLineEdit;
    QComboBox* growth_ = choiceBox(Tr::tr("How the cost grows"));
    QCheckBox* on_ = new QCheckBox(Tr::tr("In use"));
    QPushButton* variables_ = nullptr;
};

} // namespace tightrope::ui
