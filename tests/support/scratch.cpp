#include "tests/support/scratch.h"

#include "tests/support/locations.h"

#include <fstream>

namespace tightrope::test {

std::string Scratch::path(std::string_view name) const {
    return (std::filesystem::canonical(folder_.path().toStdString()) / name).string();
}

std::string Scratch::write(std::string_view name, std::string_view bytes) const {
    const std::filesystem::path file = path(name);
    create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    return file.string();
}

std::string sampleFile(std::string_view name) {
    return (sourceFile("tests/data/samples") / name).string();
}

QString refusalOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return QString::fromStdString(std::to_string(error.line()) + ": " + error.cause());
    }
    return "no error";
}

} // namespace tightrope::test
