// Linked into the programs that draw, when they are built with sanitizers.
//
// SDL unloads the graphics driver on closing down. What the driver's own globals point to would then be reported as
// leaked, with no names in the stack to tell it from a leak of Carom's.

#include <dlfcn.h>

extern "C" int dlclose(void* /*handle*/) noexcept {
    return 0;
}
