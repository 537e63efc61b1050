#pragma once

#include "scenes/io/paths.h"

namespace carom::library {

/// The same files, whatever the working folder is by the time that they are saved. A preset's name stays.
inline std::vector<std::string> anchored(std::vector<std::string> sources) {
    for (std::string& source : sources)
        if (path_exists(source))
            source = absolute_path(source);
    return sources;
}

} // namespace carom::library
