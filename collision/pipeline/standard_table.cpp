#include <carom/shape_table.h>

namespace carom {

ShapeTable ShapeTable::standard() {
    ShapeTable table;
    return table;
}

} // namespace carom
