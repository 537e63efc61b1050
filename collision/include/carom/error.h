#pragma once

#include <carom/api.h>

#include <stdexcept>

namespace carom {

/// Bad input. The message is meant for the user as it stands: "file:line:column: cause", with the parts that apply.
class CAROM_API Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace carom
