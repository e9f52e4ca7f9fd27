#include <tightrope/structured/saved_state.h>

#include <tightrope/core/cbor.h>
#include <tightrope/core/limits.h>

#include <nlohmann/json.hpp>

#include <bit>

namespace tightrope {
namespace {

static_assert(std::endian::native == std::endian::little, "stored numbers are little-endian");

/// These are stored as one byte string, which is many times quicker than an item for each number.
template <class Value>
constexpr bool isNumberArray = false;
template <class Item>
constexpr bool isNumberArray<std::vector<Item>> = std::is_arithmetic_v<Item>;

bool hasFieldsLeft(const nlohmann::json& value) {
    return !value.is_structured() || std::any_of(value.begin(), value.end(), hasFieldsLeft);
}

/// Early in training, a large model's weights are nearly all 0. Those that are not are stored with
/// their places, so that saving does not copy the whole array several times.
bool storeIfSparse(const StateWriter& state, const char* name, const std::vector<double>& values) {
    constexpr std::size_t shortest = 100'000;
    if (values.size() < shortest) {
        return false;
    }
    std::vector<int> places;
    std::vector<double> kept;
    for (int place = 0; place < std::ssize(values); ++place) {
        if (values[place] != 0) {
            places.push_back(place);
            kept.push_back(values[place]);
            if (kept.size() > values.size() / 4) {
                return false;
            }
        }
    }
    const StateWriter sparse = state.group(name);
    sparse("size", static_cast<int>(values.size()));
    sparse("places", places);
    sparse("values", kept);
    return true;
}

void loadSparse(const StateReader& sparse, std::vector<double>& values) {
    int size = 0;
    std::vector<int> places;
    std::vector<double> kept;
    sparse("size", size);
    sparse("places", places);
    sparse("values", kept);
    StateReader::require(size >= 0 && size <= limits::tableEntries && places.size() == kept.size());
    values.assign(size, 0);
    for (std::size_t at = 0; at < places.size(); ++at) {
        StateReader::require(places[at] >= 0 && places[at] < size);
        values[places[at]] = kept[at];
    }
}

} // namespace

StateWriter::StateWriter() : fields_(std::make_shared<nlohmann::json>(nlohmann::json::object())) {}

template <class Value>
void StateWriter::operator()(const char* name, const Value& value) const {
    if constexpr (std::is_same_v<Value, std::vector<double>>) {
        if (storeIfSparse(*this, name, value)) {
            return;
        }
    }
    if constexpr (isNumberArray<Value>) {
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(value.data());
        (*fields_)[name] = nlohmann::json::binary(
            std::vector<std::uint8_t>(bytes, bytes + value.size() * sizeof value[0]));
    } else {
        (*fields_)[name] = value;
    }
}

StateWriter StateWriter::group(const char* name) const {
    return StateWriter({fields_, &((*fields_)[name] = nlohmann::json::object())});
}

StateWriter StateWriter::group(const char* list, std::size_t index) const {
    return StateWriter({fields_, &((*fields_)[list][index] = nlohmann::json::object())});
}

std::string StateWriter::takeBytes() const {
    return toCbor(std::move(*fields_));
}

StateReader::StateReader(std::string_view bytes)
    : StateReader(std::make_shared<nlohmann::json>(fromCbor(bytes))) {}

StateReader::StateReader(std::shared_ptr<nlohmann::json> fields) : fields_(std::move(fields)) {
    require(fields_->is_object());
}

template <class Value>
void StateReader::operator()(const char* name, Value& value) const {
    const auto stored = fields_->find(name);
    if (stored == fields_->end()) {
        return;
    }
    if constexpr (std::is_same_v<Value, std::vector<double>>) {
        if (stored->is_object()) {
            return loadSparse(group(name), value);
        }
    }
    if constexpr (isNumberArray<Value>) {
        const auto* bytes = stored->get_ptr<const std::string*>();
        require(bytes != nullptr && bytes->size() % sizeof value[0] == 0);
        value.resize(bytes->size() / sizeof value[0]);
        bytes->copy(reinterpret_cast<char*>(value.data()), bytes->size());
    } else {
        require(!std::is_integral_v<Value> || !stored->is_number_float());
        try {
            stored->get_to(value);
        } catch (const nlohmann::json::exception&) {
            require(false);
        }
    }
    fields_->erase(stored);
}

StateReader StateReader::group(const char* name) const {
    nlohmann::json& members = *fields_->emplace(name, nlohmann::json::object()).first;
    return StateReader(std::shared_ptr<nlohmann::json>(fields_, &members));
}

StateReader StateReader::group(const char* list, std::size_t index) const {
    nlohmann::json& groups = (*fields_)[list];
    require(groups.is_array() && index < groups.size());
    return StateReader(std::shared_ptr<nlohmann::json>(fields_, &groups[index]));
}

void StateReader::finish() const {
    if (hasFieldsLeft(*fields_)) {
        throw Error("the stored run holds state that this Tightrope does not know; open it with a "
                    "newer one");
    }
}

void StateReader::require(bool sound) {
    if (!sound) {
        throw Error("the stored run is damaged, or does not belong to this data");
    }
}

template void StateWriter::operator()(const char*, const bool&) const;
template void StateWriter::operator()(const char*, const int&) const;
template void StateWriter::operator()(const char*, const std::int64_t&) const;
template void StateWriter::operator()(const char*, const std::uint64_t&) const;
template void StateWriter::operator()(const char*, const double&) const;
template void StateWriter::operator()(const char*, const std::string&) const;
template void StateWriter::operator()(const char*, const std::vector<int>&) const;
template void StateWriter::operator()(const char*, const std::vector<std::uint64_t>&) const;
template void StateWriter::operator()(const char*, const std::vector<double>&) const;
template void StateWriter::operator()(const char*, const std::vector<std::string>&) const;
template void StateWriter::operator()(const char*,
                                      const std::vector<std::vector<std::string>>&) const;

template void StateReader::operator()(const char*, bool&) const;
template void StateReader::operator()(const char*, int&) const;
template void StateReader::operator()(const char*, std::int64_t&) const;
template void StateReader::operator()(const char*, std::uint64_t&) const;
template void StateReader::operator()(const char*, double&) const;
template void StateReader::operator()(const char*, std::string&) const;
template void StateReader::operator()(const char*, std::vector<int>&) const;
template void StateReader::operator()(const char*, std::vector<std::uint64_t>&) const;
template void StateReader::operator()(const char*, std::vector<double>&) const;
template void StateReader::operator()(const char*, std::vector<std::string>&) const;
template void StateReader::operator()(const char*, std::vector<std::vector<std::string>>&) const;

} // namespace tightrope
