#pragma once

#include "scenes/parts/formats/part_model.h"
#include "scenes/parts/formats/step_file.h"

#include <map>
#include <span>

namespace carom {

/// What an item of a representation is to a reader of parts.
enum class StepItemKind { solid, surface, loose_face, triangles, loose_triangles, mapped, other };

bool is_exact_solid(const StepValue& item);

/// Fails for a solid of a kind that cannot be read.
StepItemKind kind_of(const StepValue& item);

std::vector<StepValue> items_of(const StepValue& representation);

/// The frame of a placement or a transformation operator in `representation`, in millimetres. It may mirror.
AffineMap frame_of(const StepValue& item, const StepValue& representation);

/// `roots` and all that they refer to, nearest first.
std::vector<StepValue> closure_of(std::vector<StepValue> roots);

/// A whole STEP file whose first entity is `representation`, holding only `items`.
std::string step_excerpt(const StepValue& representation, std::span<const StepValue> items);

/// Reads the tessellated geometry of AP242.
class StepTriangles {
public:
    explicit StepTriangles(const PartInput& input) : input_{input} {}

    /// Solids, shells or faces as one mesh, in millimetres.
    TriangleMesh read(const StepValue& representation, std::span<const StepValue> items);

private:
    void add_face(const StepValue& face, TriangleMesh& mesh);
    const std::vector<Vec3>& coordinates(const StepValue& list);

    const PartInput& input_;
    std::map<StepId, std::vector<Vec3>> coordinates_; ///< Faces often share one list.
    std::size_t triangles_ = 0;
};

} // namespace carom
