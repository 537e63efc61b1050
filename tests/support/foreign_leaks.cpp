// Linked into the programs that draw, when they are built with sanitizers, so that any leak reported is Carom's.

#include <dlfcn.h>

/// SDL unloads the graphics driver on closing down. What the driver's own globals point to would then be reported as
/// leaked, with no names in the stack to tell whose it is.
extern "C" [[gnu::visibility("default")]] int dlclose(void* /*handle*/) noexcept {
    return 0;
}

/// Fontconfig holds parts of its configuration by offsets, which the checker cannot follow.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_suppressions() {
    return "leak:libfontconfig.so";
}

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_options() {
    return "print_suppressions=0";
}
