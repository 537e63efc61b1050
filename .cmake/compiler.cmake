# Language level, warnings and code generation for every target.

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE -O2)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

if(CAROM_ASSERTIONS)
    add_compile_definitions(_GLIBCXX_ASSERTIONS)
else()
    string(APPEND CMAKE_CXX_FLAGS_RELEASE " -DNDEBUG")
endif()

# Fused multiply-add stays off so that every processor rounds alike and a run replays bit for bit.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno)
if(CAROM_WARNINGS_AS_ERRORS)
    add_compile_options(-Werror)
endif()

if(CAROM_SANITIZERS)
    add_compile_options(-O1 -g1 -fsanitize=${CAROM_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${CAROM_SANITIZERS})
endif()

# Parsing the standard library and GLM is most of what a small file costs, so each target does it once. The other
# arguments are more headers of that kind.
function(carom_precompile target)
    target_precompile_headers(${target} PRIVATE
        <algorithm> <array> <bit> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex> <numeric>
        <optional> <span> <string> <unordered_map> <variant> <vector> <fmt/core.h> <glm/gtc/quaternion.hpp> ${ARGN})
endfunction()

# For code whose speed does not matter, such as panels and tests: it compiles in half the time.
function(carom_favour_compile_time target)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()
