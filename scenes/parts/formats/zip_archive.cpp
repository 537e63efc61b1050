#include "scenes/parts/formats/zip_archive.h"

#include "scenes/io/text.h"
#include "scenes/parts/limits.h"

#include <fmt/core.h>
#include <zip.h>

namespace carom {

ZipArchive::ZipArchive(const PartInput& input) : input_{input}, archive_{nullptr, zip_discard} {
    zip_source_t* source = zip_source_buffer_create(input.bytes.data(), input.bytes.size(), 0, nullptr);
    archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (!archive_) {
        zip_source_free(source);
        input.fail(input.bytes.starts_with("PK") ? "the archive is truncated or damaged"
                                                 : "this is not a 3MF file: it is not a ZIP archive");
    }
}

bool ZipArchive::contains(const std::string& name) const {
    return zip_name_locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE) >= 0;
}

std::string ZipArchive::read(const std::string& name) {
    zip_stat_t entry;
    if (zip_stat(archive_.get(), name.c_str(), ZIP_FL_NOCASE, &entry) != 0)
        input_.fail(fmt::format("the archive has no {}", cited(name)));
    if (entry.size > part_limits::unpacked_bytes - unpacked_)
        input_.fail(fmt::format("it unpacks to more than the limit of {} MiB", part_limits::unpacked_bytes / mebibyte));
    unpacked_ += entry.size;
    if (unpacked_ > part_limits::always_unpacked_bytes)
        input_.check_limit(unpacked_ / input_.bytes.size(), part_limits::expansion, "times its own size when unpacked");

    const auto fail = [&](const char* cause) { input_.fail(fmt::format("cannot unpack {}: {}", cited(name), cause)); };
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file{zip_fopen_index(archive_.get(), entry.index, 0),
                                                                 zip_fclose};
    if (!file)
        fail(zip_strerror(archive_.get()));
    // The stated size may be a lie either way, so memory is taken only as the content arrives.
    std::string content;
    char block[1U << 16U];
    while (const zip_int64_t count = zip_fread(file.get(), block, sizeof block)) {
        if (count < 0)
            fail(zip_file_strerror(file.get()));
        content.append(block, count);
        if (content.size() > entry.size)
            fail("it is larger than the archive states");
    }
    return content;
}

} // namespace carom
