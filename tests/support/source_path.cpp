#include "tests/support/source_path.h"

namespace carom {

std::string source_path(const std::string& relative) {
    return CAROM_SOURCE_DIR "/" + relative;
}

} // namespace carom
