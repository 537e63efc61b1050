#include "scenes/parts/formats/step.h"

namespace carom {
PartModel read_step(PartInput& input, double, const std::function<void(double)>&) {
    input.fail("STEP is not supported yet");
}
PartModel read_3mf(PartInput& input) {
    input.fail("3MF is not supported yet");
}
PartModel read_gltf(PartInput& input) {
    input.fail("glTF is not supported yet");
}
} // namespace carom
