#include "collision/pipeline/convex_pairs.h"
#include "collision/shapes/primitive_pairs.h"

#include <carom/shape_table.h>

namespace carom {

ShapeTable ShapeTable::standard() {
    ShapeTable table;
    add_primitive_pairs(table);
    add_convex_and_solid_pairs(table);
    return table;
}

} // namespace carom
