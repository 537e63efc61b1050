# Shows that the build's check of the layers refuses each kind of breach, and only those.
cmake_minimum_required(VERSION 3.24)

set(root ${BUILD}/tests/layers)

function(check file header expected_status)
    file(REMOVE_RECURSE ${root})
    file(WRITE ${root}/physics/include/carom/world.h "")
    file(WRITE ${root}/${file} "#include ${header}\n")
    execute_process(COMMAND ${CMAKE_COMMAND} -DROOT=${root} -P ${CMAKE_CURRENT_LIST_DIR}/../../.cmake/check_layers.cmake
        RESULT_VARIABLE status ERROR_QUIET)
    if(NOT status EQUAL expected_status)
        message(SEND_ERROR "${header} in ${file} gave status ${status}")
    endif()
    file(REMOVE_RECURSE ${root})
endfunction()

check(scenes/a.cpp <carom/world.h> 0)
check(render/a.cpp <epoxy/gl.h> 0)
check(app/a.h "\"render/renderer.h\"" 0)
check(collision/a.h "\"physics/solver.h\"" 1)
check(render/a.cpp <carom/world.h> 1)
check(render/a.cpp "\"../scenes/scene.h\"" 1)
check(scenes/a.cpp <epoxy/gl.h> 1)
check(render/a.cpp <SDL.h> 1)
check(app/a.cpp <btBulletDynamicsCommon.h> 1)
check(physics/include/carom/a.h "\"physics/solver.h\"" 1)
check(physics/include/carom/a.h <fmt/core.h> 1)
