#pragma once

#include "scenes/parts/formats/part_model.h"

#include <memory>

struct zip;

namespace carom::inline parts {

/// The bytes of an input, read as a ZIP archive. Failures are those of the input.
class ZipArchive {
public:
    explicit ZipArchive(const PartInput& input);

    std::vector<std::string> names() const;
    /// Names match in any letter case.
    bool contains(const std::string& name) const;
    /// Fails before unpacking if the total read from this archive would pass the limit.
    std::string read(const std::string& name);

private:
    const PartInput& input_;
    std::unique_ptr<zip, void (*)(zip*)> archive_;
    std::size_t unpacked_ = 0;
};

/// The bytes of an input, unpacked from gzip within the same limits.
std::string gunzip(const PartInput& input);

} // namespace carom::inline parts
