#pragma once

#include <tightrope/core/error.h>

#include <span>
#include <string_view>

/// Declares and calls the function that an entry's own file defines, so that listing it is one
/// line.
#define TIGHTROPE_ENTRY(Entry, function)                                                           \
    [] {                                                                                           \
        extern Entry function();                                                                   \
        return function();                                                                         \
    }()

namespace tightrope {

/// The entry with this name. Otherwise throws an Error that lists the names of this `kind`.
template <class Entry>
const Entry& entryNamed(std::span<const Entry> catalogue, std::string_view name,
                        std::string_view kind) {
    std::string names;
    for (const Entry& entry : catalogue) {
        if (entry.name == name) {
            return entry;
        }
        names.append(names.empty() ? "" : ", ").append(entry.name);
    }
    throw Error("there is no " + std::string(kind) + " '" + std::string(name) + "'; choose from " +
                names);
}

} // namespace tightrope
