#pragma once

#include <tightrope/core/error.h>

#include <nlohmann/json_fwd.hpp>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

/// What a run saves for itself, as named fields in CBOR. The writer and the reader take the same
/// calls, so one function template can list the fields for both. A value is a bool, a number, a
/// string, or a vector of numbers or of strings; saved_state.cpp lists the types.
namespace tightrope {

/// The stored names of an enum's values, in the enum's order.
using EnumNames = std::initializer_list<std::string_view>;

class StateWriter {
public:
    StateWriter();

    template <class Value>
    void operator()(const char* name, const Value& value) const;
    template <class Enum>
    void operator()(const char* name, Enum value, EnumNames names) const {
        (*this)(name, std::string(names.begin()[static_cast<int>(value)]));
    }
    /// For fields that belong together.
    StateWriter group(const char* name) const;
    /// The same for one of a list of groups. It lasts until the list next grows.
    StateWriter group(const char* list, std::size_t index) const;

    /// Leaves the writer empty.
    std::string takeBytes() const;

private:
    explicit StateWriter(std::shared_ptr<nlohmann::json> fields) : fields_(std::move(fields)) {}

    std::shared_ptr<nlohmann::json> fields_;
};

/// The bytes come from a project file, so nothing in them is trusted. Trouble is thrown as Error.
class StateReader {
public:
    explicit StateReader(std::string_view bytes);

    /// Leaves `value` as it is if there is no such field, so older runs lack new ones harmlessly.
    template <class Value>
    void operator()(const char* name, Value& value) const;
    template <class Enum>
    void operator()(const char* name, Enum& value, EnumNames names) const {
        std::string stored(names.begin()[static_cast<int>(value)]);
        (*this)(name, stored);
        const auto found = std::ranges::find(names, stored);
        require(found != names.end());
        value = static_cast<Enum>(found - names.begin());
    }
    StateReader group(const char* name) const;
    StateReader group(const char* list, std::size_t index) const;

    /// Refuses a field that nothing has read: a newer release wrote it, and it may matter.
    void finish() const;
    static void require(bool sound);

private:
    explicit StateReader(std::shared_ptr<nlohmann::json> fields);

    std::shared_ptr<nlohmann::json> fields_;
};

} // namespace tightrope
