#pragma once

#include <functional>
#include <string>
#include <vector>

namespace carom::inline parts {

/// A program that is given its input and whose output is read. It is killed if it outlives this object.
class ChildProcess {
public:
    /// The first argument is the program's path. Its standard error is discarded. Throws std::system_error.
    ChildProcess(const std::vector<std::string>& arguments, std::string_view input);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    /// Fills `bytes` from the output, or gives false if that ends first. Calls `waiting` ten times a second at least.
    bool read(void* bytes, std::size_t size, const std::function<void()>& waiting);

private:
    struct Descriptor {
        int number = -1;
        ~Descriptor();
    };

    Descriptor output_;
    int id_ = 0;
};

} // namespace carom::inline parts
