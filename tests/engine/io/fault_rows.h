#pragma once

#include "tests/support/scratch.h"

#include <QTest>

namespace tightrope::test {

/// Rows of a data-driven test: a file that must be refused, on which line, and part of the cause.
class FaultRows {
public:
    FaultRows() {
        for (const char* column : {"text", "line", "cause"}) {
            QTest::addColumn<QString>(column);
        }
    }

    void operator()(const char* file, const QString& text, const QString& line,
                    const QString& cause) const {
        QTest::newRow(file) << text << line << cause;
    }

    static void verify(const std::function<void(const std::string& path)>& read) {
        QFETCH(QString, text);
        QFETCH(QString, line);
        QFETCH(QString, cause);
        const Scratch scratch;
        VERIFY_REFUSED(read(scratch.write(QTest::currentDataTag(), text.toStdString())), line,
                       cause);
    }
};

} // namespace tightrope::test
