#pragma once

#include <QLabel>

namespace tightrope::ui {

/// A tinted strip of plain text that can be selected and copied.
class Notice : public QLabel {
public:
    enum class Tone { Plain, Warning, Problem };

    explicit Notice(Tone tone, QWidget* parent = nullptr);

    /// Hides the strip if there is nothing to say.
    void say(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone tone_;
};

} // namespace tightrope::ui
