#include "render/picture/font_file.h"

#include <fmt/core.h>

#include <unistd.h>

namespace carom {

std::string find_font_file(std::string_view weight) {
    const std::string inter = fmt::format("Inter-{}", weight);
    const std::string stand_in = weight == "Regular" ? "DejaVuSans" : "DejaVuSans-Bold";
    for (const std::string& name : {inter, stand_in})
        for (const char* folder : {"opentype/inter", "truetype/inter", "inter", "rsms-inter-fonts", "truetype/dejavu",
                                   "dejavu-sans-fonts", "TTF"})
            for (const char* extension : {"otf", "ttf"}) {
                std::string path = fmt::format("/usr/share/fonts/{}/{}.{}", folder, name, extension);
                if (access(path.c_str(), R_OK) == 0)
                    return path;
            }
    return {};
}

} // namespace carom
