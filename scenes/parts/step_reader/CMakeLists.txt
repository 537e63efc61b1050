# carom-step, the only program that links Open CASCADE. Its own CMake package is not used, since it demands the
# development files of modules that are not needed here.

find_path(OCCT_INCLUDE_DIR STEPControl_Reader.hxx PATH_SUFFIXES opencascade)
find_library(OCCT_STEP_READER NAMES TKDESTEP TKSTEP)
if(NOT CAROM_STEP OR NOT OCCT_INCLUDE_DIR OR NOT OCCT_STEP_READER)
    message(STATUS "Building without Open CASCADE: STEP files with exact geometry will be refused")
    return()
endif()

add_library(open_cascade INTERFACE)
target_include_directories(open_cascade SYSTEM INTERFACE ${OCCT_INCLUDE_DIR})
target_link_libraries(open_cascade INTERFACE ${OCCT_STEP_READER})
# Release 7.8 merged TKSTEP and TKSTEPBase into TKDESTEP.
foreach(module TKSTEPBase TKXSBase TKMesh TKShHealing TKTopAlgo TKBRep TKG3d TKMath TKernel)
    find_library(OCCT_${module} ${module})
    if(OCCT_${module})
        target_link_libraries(open_cascade INTERFACE ${OCCT_${module}})
    endif()
endforeach()

add_executable(carom-step main.cpp step_meshing.cpp step_solids.cpp step_spheres.cpp)
carom_favour_compile_time(carom-step)
target_link_libraries(carom-step PRIVATE carom_collision open_cascade)
# step_mesher.cpp looks for it in this place, whether in the build folder or installed.
set_target_properties(carom-step PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/carom)
install(TARGETS carom-step DESTINATION libexec/carom)
