#include <tightrope/core/version.h>

namespace tightrope {

const char* version() {
    return TIGHTROPE_VERSION;
}

} // namespace tightrope
