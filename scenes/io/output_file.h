#pragma once

#include <string>
#include <string_view>

namespace carom::inline io {

/// Buffered output that leaves a whole file or none: it takes the file's place only on commit(), and is discarded if
/// it is destroyed before that. Standard output, devices and pipes are written directly.
/// Every failure, such as a full disk or a closed pipe, throws Error.
class OutputFile {
public:
    /// An empty path, or "-", is standard output.
    explicit OutputFile(const std::string& path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view bytes) {
        buffer_ += bytes;
        if (buffer_.size() >= buffer_size)
            flush(false);
    }
    /// Sends on what has been written so far, for a reader who is waiting.
    void flush() { flush(true); }
    void commit();

private:
    static constexpr std::size_t buffer_size = 1U << 16U;

    void open_replacement();
    void flush(bool all);
    [[noreturn]] void fail() const;

    std::string name_;      ///< As messages give it.
    std::string target_;    ///< The file to replace, with links followed; empty when writing directly.
    std::string temporary_; ///< The name of the replacement, while it has one.
    std::string buffer_;
    int descriptor_ = -1;
    bool shares_terminal_ = false; ///< With standard error.
};

/// Writes a whole file through an OutputFile.
void write_file(const std::string& path, std::string_view bytes);

} // namespace carom::inline io
