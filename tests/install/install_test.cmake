# Installs BUILD into a scratch folder, and uses the program, the library and the Python module from there as an outsider would.
cmake_minimum_required(VERSION 3.24)

set(scratch ${BUILD}/tests/install)
set(prefix ${scratch}/prefix)
file(REMOVE_RECURSE ${scratch})
file(MAKE_DIRECTORY ${scratch})

# Runs a command, which must succeed and print something that matches the pattern.
function(expect pattern)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${scratch}
        RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
    if(NOT status EQUAL 0 OR NOT output MATCHES "${pattern}")
        message(FATAL_ERROR "Expected '${pattern}' from ${ARGN}, but it gave status ${status} and:\n${output}")
    endif()
endfunction()

expect("carom.desktop" ${CMAKE_COMMAND} --install ${BUILD} --prefix ${prefix})

expect("^carom ${VERSION}\n$" ${prefix}/bin/carom --version)
expect("\"frames\"" ${prefix}/bin/carom simulate newtons_cradle --duration 0.1 --format json)
expect("\"stuck\":\\[\\]" ${prefix}/bin/carom assembly shaft_in_bearing --format json)
if(STEP_FILE)
    expect("3 parts" ${prefix}/bin/carom inspect ${STEP_FILE})
    set(step_parts "3 parts")
endif()
expect("range = 6.52" ${prefix}/bin/carom simulate projectile --duration 2)
expect("" ${prefix}/bin/carom render projectile --until 0.1 --size 64x36 -o throw.mp4)

if(PYTHON)
    set(python ${CMAKE_COMMAND} -E env PYTHONPATH=${prefix}/lib/python3/dist-packages ${PYTHON})
    expect("^${prefix}/.* <Picture 64 x 36>" ${python} -c "import carom\nprint(carom.__file__, repr(carom.Scene('orbit').draw((64, 36))))")
    expect("^friction = 0.3" ${python} ${prefix}/share/carom/examples/fit_friction.py)
    if(STEP_FILE)
        expect("^3\n" ${python} -c "import carom, sys\nprint(len(carom.Parts(sys.argv[1])))" ${STEP_FILE})
    endif()
endif()

if(SANITIZERS)
    set(flags -fsanitize=${SANITIZERS})
endif()
expect("" ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/outside -B outside -G ${GENERATOR}
    -DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_FLAGS=${flags})
expect("" ${CMAKE_COMMAND} --build outside)
# t = sqrt(2 h / g) and v = sqrt(2 g h), with h = 2 m.
expect("^impact at 0.638551 s and 6.264184 m/s\nrefused: " ${scratch}/outside/bounce)
# v^2 sin(2 angle) / g, with 8 m/s and 30 degrees.
expect("^range 5.6499 m\nComes apart completely[^\n]*\n3 components\ncancelled\nrefused: [^\n]*\n${step_parts}"
    ${scratch}/outside/checks ${STEP_FILE})

file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${scratch}/outside/bounce RESOLVED_DEPENDENCIES_VAR libraries)

# Whatever the library exports is named in a public header.
set(library ${libraries})
list(FILTER library INCLUDE REGEX libcarom)
execute_process(COMMAND nm --dynamic --defined-only --demangle ${library}
    OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
file(GLOB headers ${prefix}/include/carom/*.h)
foreach(header IN LISTS headers)
    file(READ ${header} text)
    string(REGEX MATCHALL "class CAROM_API [A-Za-z]+|CAROM_API [A-Za-z0-9:<>]+ [a-z_]+\\(" names "${text}")
    list(TRANSFORM names REPLACE ".* ([A-Za-z_]+).?$" "\\1")
    foreach(name IN LISTS names)
        string(REGEX REPLACE "[0-9a-f]+ . ([a-z ]+ for carom::${name}|carom::${name}(::[~A-Za-z_=]+)?(.abi:cxx11.)?\\([^\n]*)\n" ""
            symbols "${symbols}")
    endforeach()
endforeach()
if(symbols AND NOT SANITIZERS)
    message(FATAL_ERROR "The library exports more than its interface:\n${symbols}")
endif()

list(TRANSFORM libraries REPLACE ".*/" "")
if(NOT libraries MATCHES "libcarom" OR libraries MATCHES "lib(SDL|GL|EGL|OpenGL|epoxy|X11)")
    message(FATAL_ERROR "The outside program must use libcarom and nothing graphical, but loads: ${libraries}")
endif()
file(REMOVE_RECURSE ${scratch})
