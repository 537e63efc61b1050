#include "collision/shapes/primitive_tests.h"
#include "collision/solid/contact/solid_tests.h"

#include <carom/shape_table.h>

namespace carom {

ShapeTable ShapeTable::standard() {
    ShapeTable table;
    add_primitive_tests(table);
    add_solid_tests(table);
    return table;
}

} // namespace carom
