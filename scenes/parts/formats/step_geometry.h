#pragma once

#include "scenes/parts/formats/part_model.h"
#include "scenes/parts/formats/step_file.h"

#include <map>
#include <set>
#include <span>

namespace carom::inline parts {

/// What an item of a representation is to a reader of parts.
enum class StepItemKind { solid, surface, loose_face, triangles, loose_triangles, mapped, other };

bool is_exact_solid(const StepValue& item);

/// Fails for a solid of a kind that cannot be read.
StepItemKind kind_of(const StepValue& item);

/// Items in one frame of coordinates.
struct StepRepresentation {
    explicit StepRepresentation(const StepValue& entity);

    bool holds(const StepValue& item) const { return ids.contains(item.id()); }
    /// The frame of a placement or a transformation operator, in millimetres. It may mirror.
    AffineMap frame_of(const StepValue& item) const;
    /// A whole STEP file whose first entity is this representation, with only these items.
    std::string excerpt(std::span<const StepValue> chosen) const;

    StepId id;
    StepValue context;
    double unit; ///< In millimetres.
    std::vector<StepValue> items;
    std::set<StepId> ids; ///< Of the items.
};

/// `roots` and all that they refer to, nearest first.
std::vector<StepValue> closure_of(std::vector<StepValue> roots);

/// Reads the tessellated geometry of AP242.
class StepTriangles {
public:
    explicit StepTriangles(const PartInput& input) : input_{input} {}

    /// Solids, shells or faces as one mesh, in millimetres.
    TriangleMesh read(const StepRepresentation& representation, std::span<const StepValue> items);

private:
    void add_face(const StepValue& face, TriangleMesh& mesh);
    const std::vector<Vec3>& coordinates(const StepValue& list);

    const PartInput& input_;
    std::map<StepId, std::vector<Vec3>> coordinates_; ///< Faces often share one list.
    std::size_t triangles_ = 0;
};

} // namespace carom::inline parts
