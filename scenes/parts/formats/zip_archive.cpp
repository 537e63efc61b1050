#include "scenes/parts/formats/zip_archive.h"

#include "scenes/io/text.h"
#include "scenes/parts/formats/limits.h"

#include <fmt/core.h>
#include <zip.h>
#define ZLIB_CONST
#include <zlib.h>

namespace carom::inline parts {
namespace {

void check_unpacked_size(std::size_t size, const PartInput& input) {
    if (size > part_limits::unpacked_bytes)
        input.fail(fmt::format("it unpacks to more than the limit of {} MiB", part_limits::unpacked_bytes / mebibyte));
    if (size > part_limits::always_unpacked_bytes)
        input.check_limit(size / input.bytes.size(), part_limits::expansion, "times its own size when unpacked");
}

} // namespace

ZipArchive::ZipArchive(const PartInput& input) : input_{input}, archive_{nullptr, zip_discard} {
    zip_source_t* source = zip_source_buffer_create(input.bytes.data(), input.bytes.size(), 0, nullptr);
    archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (!archive_) {
        zip_source_free(source);
        input.fail(input.bytes.starts_with("PK") ? "the archive is truncated or damaged"
                                                 : "this is not a 3MF file: it is not a ZIP archive");
    }
}

std::vector<std::string> ZipArchive::names() const {
    std::vector<std::string> all;
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive_.get(), 0); ++i)
        if (const char* name = zip_get_name(archive_.get(), i, 0))
            all.emplace_back(name);
    return all;
}

bool ZipArchive::contains(const std::string& name) const {
    return zip_name_locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE) >= 0;
}

std::string ZipArchive::read(const std::string& name) {
    zip_stat_t entry;
    if (zip_stat(archive_.get(), name.c_str(), ZIP_FL_NOCASE, &entry) != 0)
        input_.fail(fmt::format("the archive has no {}", cited(name)));
    unpacked_ += std::min<std::size_t>(entry.size, part_limits::unpacked_bytes + 1);
    check_unpacked_size(unpacked_, input_);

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

std::string gunzip(const PartInput& input) {
    constexpr int gzip_window = 16 + MAX_WBITS;
    z_stream stream{.next_in = reinterpret_cast<const Bytef*>(input.bytes.data()),
                    .avail_in = static_cast<uInt>(input.bytes.size())};
    if (inflateInit2(&stream, gzip_window) != Z_OK)
        throw std::bad_alloc{};
    const std::unique_ptr<z_stream, int (*)(z_stream*)> closer{&stream, inflateEnd};
    std::string content;
    for (char block[1U << 16U];;) {
        stream.next_out = reinterpret_cast<Bytef*>(block);
        stream.avail_out = sizeof block;
        const int status = inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END)
            input.fail("the compressed data is truncated or damaged");
        check_unpacked_size(content.append(block, sizeof block - stream.avail_out).size(), input);
        // A file may hold several streams, one after another.
        if (status == Z_STREAM_END &&
            (stream.avail_in == 0 || *stream.next_in != 0x1f || inflateReset(&stream) != Z_OK))
            return content;
    }
}

} // namespace carom::inline parts
