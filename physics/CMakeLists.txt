pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)

carom_add_folder(carom_physics)
target_compile_options(carom_physics PRIVATE -fno-semantic-interposition $<$<CONFIG:Release>:-O3 -fno-tree-vectorize>)
# Without GLM's unions and with its functions inlined, vectors stay in registers. Their layout is the same.
target_compile_definitions(carom_physics PRIVATE GLM_FORCE_XYZW_ONLY $<$<CONFIG:Release>:GLM_FORCE_INLINE>)
target_include_directories(carom_physics PUBLIC include)
target_link_libraries(carom_physics PUBLIC carom_collision PRIVATE PkgConfig::highway)
# Blocks of six are the one place where the compiler's own vectors help. They work entry by entry, so no bit changes.
set_source_files_properties(constraints/block_cholesky.cpp constraints/body_matrix.cpp constraints/direct_solve.cpp PROPERTIES
    COMPILE_OPTIONS -ftree-vectorize)
