#include "tests/fuzz/targets.h"

#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    carom::CAROM_FUZZ_TARGET({reinterpret_cast<const char*>(bytes), size});
    return 0;
}
