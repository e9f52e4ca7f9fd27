#include "ui/support/translation.h"

#include <QLocale>
#include <QTranslator>

namespace tightrope::ui {

void installEnglish() {
    struct EnglishPlurals : QTranslator {
        bool isEmpty() const override { return false; }
        QString translate(const char* /*context*/, const char* text, const char* /*comment*/,
                          int count) const override {
            return count < 0 ? QString() : QString(text).replace("(s)", count == 1 ? "" : "s");
        }
    };
    static EnglishPlurals plurals;
    QCoreApplication::removeTranslator(&plurals);
    QCoreApplication::installTranslator(&plurals);
    QLocale::setDefault(QLocale::English);
}

} // namespace tightrope::ui
