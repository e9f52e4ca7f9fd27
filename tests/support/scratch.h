#pragma once

#include <tightrope/core/error.h>

#include <QTemporaryDir>

#include <filesystem>
#include <functional>
#include <string>

namespace tightrope::test {

/// A folder that lasts as long as this object.
class Scratch {
public:
    std::string path(std::string_view name) const;
    /// Writes the bytes as they are, making folders if need be, and returns the path.
    std::string write(std::string_view name, std::string_view bytes) const;

private:
    QTemporaryDir folder_;
};

/// A small, valid file of each format is in tests/data/samples.
std::string sampleFile(std::string_view name);

/// "line: cause" of the Error that `work` throws, or "no error".
QString refusalOf(const std::function<void()>& work);

} // namespace tightrope::test

/// `start` is the beginning of what refusalOf() gives, and `part` is anywhere in it.
#define VERIFY_REFUSED(work, start, part)                                                          \
    do {                                                                                           \
        const QString refusal = tightrope::test::refusalOf([&] { work; });                         \
        QVERIFY2(refusal.startsWith(start) && refusal.contains(part), qPrintable(refusal));        \
    } while (false)
