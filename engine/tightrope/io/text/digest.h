#pragma once

#include <string>
#include <string_view>

namespace tightrope {

/// XXH3's 128 bits in hexadecimal. It notices change and damage; it does not stop forgery.
std::string digestOfBytes(std::string_view bytes);

} // namespace tightrope
