# The tests of the program as a whole are in cli/ and integration/, and need no building.
find_package(GTest QUIET)
find_package(rapidcheck QUIET)
if(GTest_FOUND AND rapidcheck_FOUND)
  file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
  add_executable(unit_tests EXCLUDE_FROM_ALL ${sources})
  target_compile_options(unit_tests PRIVATE -O0)
  target_link_libraries(unit_tests PRIVATE workflows GTest::gtest_main rapidcheck)
  add_test(NAME unit_tests COMMAND unit_tests)
  set_tests_properties(unit_tests PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=300")
endif()

# It links only under the preset 'fuzz'. The others define it too, so that the linter sees it.
add_executable(fuzz EXCLUDE_FROM_ALL fuzz/targets.cpp)
target_link_libraries(fuzz PRIVATE workflows)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
