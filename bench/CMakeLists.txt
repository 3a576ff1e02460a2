add_executable(replay EXCLUDE_FROM_ALL replay.cpp replay_history.cpp)
target_link_libraries(replay PRIVATE workflows)
target_compile_definitions(replay PRIVATE NOISE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/noise")
add_test(NAME replay COMMAND replay --short)

add_executable(search EXCLUDE_FROM_ALL search.cpp)
target_link_libraries(search PRIVATE stats)

add_executable(read_profile EXCLUDE_FROM_ALL read_profile.cpp)
target_link_libraries(read_profile PRIVATE profile)
