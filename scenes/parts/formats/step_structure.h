#pragma once

#include "scenes/parts/formats/part_model.h"

namespace carom::inline parts {

/// A solid, a surface, or the loose faces of one representation.
struct StepBody {
    std::string name;
    std::optional<Vec3> colour, face_colour;
    std::string exact;                ///< A STEP file of this body alone; empty if it is tessellated.
    std::vector<TriangleMesh> pieces; ///< In millimetres. Those of an exact body are still to be made.
};

/// One use of a product within another.
struct StepComponent {
    std::size_t product = 0;
    AffineMap placement;
    std::string name;
    std::optional<Vec3> colour;
    bool whole_file = false; ///< The only product of a file: it is the one that refers to the file, under any name.
};

struct StepProduct {
    std::string name;
    std::optional<Vec3> colour;
    std::vector<StepComponent> components;
    std::vector<std::size_t> bodies;
};

/// A STEP file with all those that it refers to. Names that an exporter made up are left empty.
struct StepStructure {
    std::vector<StepProduct> products; ///< The first stands for the file, and holds its top products.
    std::vector<StepBody> bodies;
    std::vector<std::string> warnings;
};

/// Takes over the input's bytes. Throws Error if any geometry would go missing.
StepStructure read_step_structure(PartInput& input);

} // namespace carom::inline parts
