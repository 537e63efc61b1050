# Each code folder is one library made of every source file below it.

function(carom_add_folder target)
    cmake_parse_arguments(PARSE_ARGV 1 folder "" "" "EXCLUDE;PRECOMPILE")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    foreach(pattern IN LISTS folder_EXCLUDE)
        list(FILTER sources EXCLUDE REGEX ${pattern})
    endforeach()
    add_library(${target} STATIC ${sources})
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
    carom_precompile(${target} ${folder_PRECOMPILE})
endfunction()

# Compiles the files that match the patterns into `target`, as
#     std::span<const std::pair<std::string_view, std::string_view>> carom::<function>();
# which gives each file's name and content, sorted by name.
function(carom_embed target function)
    file(GLOB files CONFIGURE_DEPENDS ${ARGN})
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DOUTPUT=${output} "-DFILES=${files}" -P ${script}
        DEPENDS ${files} ${script}
        VERBATIM)
    target_sources(${target} PRIVATE ${output})
endfunction()
