#include "tests/support/temporary_folder.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace carom {

TemporaryFolder::TemporaryFolder() : path_{std::filesystem::temp_directory_path() / "carom-test-XXXXXX"} {
    if (!mkdtemp(path_.data()))
        throw std::runtime_error{"cannot create " + path_};
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string TemporaryFolder::write(const std::string& name, std::string_view content) const {
    const std::filesystem::path file = path(name);
    std::filesystem::create_directories(file.parent_path());
    std::ofstream{file, std::ios::binary} << content;
    return file;
}

std::string TemporaryFolder::read(const std::string& name) const {
    std::ostringstream content;
    content << std::ifstream{path(name), std::ios::binary}.rdbuf();
    return content.str();
}

} // namespace carom
