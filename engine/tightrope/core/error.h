#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace tightrope {

/// The one exception the engine throws, besides std::bad_alloc. what() is "file:line: cause".
class Error : public std::runtime_error {
public:
    enum class Kind {
        BadInput, ///< The caller can fix it: a malformed file, an impossible option.
        Failure,  ///< Anything else: a full disk, a solver that broke down.
    };

    explicit Error(std::string cause, Kind kind = Kind::BadInput);
    /// Lines count from 1; 0 means the file as a whole.
    Error(std::string file, std::int64_t line, std::string cause, Kind kind = Kind::BadInput);

    const std::string& file() const { return file_; }
    std::int64_t line() const { return line_; }
    const std::string& cause() const { return cause_; }
    Kind kind() const { return kind_; }

private:
    std::string file_;
    std::int64_t line_;
    std::string cause_;
    Kind kind_;
};

} // namespace tightrope
