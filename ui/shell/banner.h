#pragma once

#include "ui/support/notice.h"

#include <functional>
#include <map>
#include <vector>

namespace tightrope::ui {

/// Messages above the page, which stay until they are answered or dismissed.
class Banner : public QWidget {
public:
    struct Choice {
        QString text;
        std::function<void()> choose;
    };

    explicit Banner(QWidget* parent = nullptr);

    /// Replaces any earlier message on the same topic.
    void post(const QString& topic, Notice::Tone tone, const QString& message,
              const std::vector<Choice>& choices = {});
    void dismiss(const QString& topic);
    /// Every message on show, a line each.
    QString text() const;

private:
    std::map<QString, QWidget*> rows_;
};

} // namespace tightrope::ui
