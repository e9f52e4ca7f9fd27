#include <tightrope/structured/saved_state.h>

#include <tightrope/core/cbor.h>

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

} // namespace

StateWriter::StateWriter() : fields_(std::make_shared<nlohmann::json>(nlohmann::json::object())) {}

template <class Value>
void StateWriter::operator()(const char* name, const Value& value) const {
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

} // namespace tightrope
