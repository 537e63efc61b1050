# Each code folder is one library made of every source file below it.
#
# The files of a subfolder use much the same headers and templates, so they are compiled as one unit, in half the time.
# Their file-local names must therefore differ. Those listed under ALONE stay out, as do any with options of their own.
function(carom_add_folder target)
    cmake_parse_arguments(PARSE_ARGV 1 folder "" "" "ALONE;EXCLUDE;PRECOMPILE")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    foreach(pattern IN LISTS folder_EXCLUDE)
        list(FILTER sources EXCLUDE REGEX ${pattern})
    endforeach()
    add_library(${target} STATIC ${sources})
    # The program, the shared library and the Python module are linked from the same objects.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
    carom_precompile(${target} ${folder_PRECOMPILE})

    set_target_properties(${target} PROPERTIES UNITY_BUILD ${CAROM_UNITY} UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS sources)
        cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE subfolder)
        cmake_path(GET subfolder PARENT_PATH subfolder)
        string(MAKE_C_IDENTIFIER ${subfolder} group)
        # Highway includes a file of kernels once for each instruction set.
        file(STRINGS ${source} kernels REGEX HWY_TARGET_INCLUDE)
        if(NOT kernels)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endif()
    endforeach()
    set_source_files_properties(${folder_ALONE} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    # GCC takes a source that is included for a header, where a member of a file-local type would be a fault.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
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
