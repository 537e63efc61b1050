# Writes OUTPUT, a source file whose FUNCTION returns the names and bytes of FILES. See carom_embed.

set(rows "")
foreach(file IN LISTS FILES)
    get_filename_component(name ${file} NAME)
    file(SIZE ${file} size)
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND rows "        {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
list(LENGTH FILES count)

file(WRITE ${OUTPUT} "#include <array>
#include <span>
#include <string_view>
#include <utility>

namespace carom {
std::span<const std::pair<std::string_view, std::string_view>> ${FUNCTION}() {
    static constexpr std::array<std::pair<std::string_view, std::string_view>, ${count}> files{{
${rows}    }};
    return files;
}
} // namespace carom
")
