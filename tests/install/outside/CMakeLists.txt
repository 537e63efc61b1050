cmake_minimum_required(VERSION 3.24)
project(bounce LANGUAGES CXX)

find_package(carom 0.1 REQUIRED)
add_executable(bounce bounce.cpp)
target_link_libraries(bounce PRIVATE carom::carom)
add_executable(checks checks.cpp)
target_link_libraries(checks PRIVATE carom::carom)
