#include "collision/shapes/primitive_pairs.h"
#include "collision/solid/contact/solid_pairs.h"

#include <carom/shape_table.h>

namespace carom {

ShapeTable ShapeTable::standard() {
    ShapeTable table;
    add_primitive_pairs(table);
    add_solid_pairs(table);
    return table;
}

} // namespace carom
