find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(utf8cpp REQUIRED)

# Libraries are linked by name and not by path, so that the same objects also make the static program.
set(static_libraries "")
function(furlong_library name)
  pkg_check_modules(${name} REQUIRED ${ARGN})
  add_library(lib::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(lib::${name} INTERFACE ${${name}_INCLUDE_DIRS})
  target_link_directories(lib::${name} INTERFACE ${${name}_LIBRARY_DIRS})
  target_link_libraries(lib::${name} INTERFACE ${${name}_LIBRARIES})
  set(static_libraries ${static_libraries} ${${name}_STATIC_LIBRARIES} PARENT_SCOPE)
endfunction()

furlong_library(sqlite sqlite3)
furlong_library(yaml yaml-0.1)
furlong_library(utf8proc libutf8proc)
furlong_library(md libmd)
furlong_library(re2 re2)
furlong_library(painting cairo-ft fontconfig fribidi libpng zlib)

# Each folder is a library. It sees the headers of the parts that it USES and of no others, because its include path
# is a folder that holds one link, to itself.
function(furlong_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "USES;LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/process/(launcher|valgrind_starter)/[^/]+$")  # programs of their own
  set(view "${CMAKE_CURRENT_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${view}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${name}" "${view}/${name}" SYMBOLIC)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC "${view}")
  target_link_libraries(${name} PUBLIC ${part_USES} PRIVATE ${part_LINKS})
endfunction()

furlong_part(base USES fmt::fmt-header-only Threads::Threads
             LINKS nlohmann_json::nlohmann_json utf8cpp lib::yaml lib::utf8proc lib::md)
furlong_part(shell USES base)
furlong_part(model USES base LINKS nlohmann_json::nlohmann_json)
furlong_part(extract USES model shell LINKS lib::re2)

file(GLOB readers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/readers/*.yaml")
furlong_embed(extract embedded_readers ${readers})

furlong_part(stats USES model)
furlong_part(process USES model shell)
target_compile_definitions(process PRIVATE FURLONG_VERSION="${PROJECT_VERSION}")

# The launcher's size is the floor of every peak memory that furlong reports, so it is static and has no C++ library.
add_executable(launcher process/launcher/main.cpp process/launcher/family.cpp)
add_executable(valgrind_starter process/valgrind_starter/main.cpp)
foreach(program launcher valgrind_starter)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  target_compile_options(${program} PRIVATE -O2 -fno-exceptions -fno-sanitize=all -U_GLIBCXX_ASSERTIONS)
  target_link_options(${program} PRIVATE -static -s -fno-sanitize=all)
  furlong_embed(process embedded_${program} "${CMAKE_CURRENT_BINARY_DIR}/${program}")
  add_dependencies(process ${program})
endforeach()
file(GLOB inside_scripts CONFIGURE_DEPENDS process/inside/*.sh)
furlong_embed(process embedded_inside_scripts ${inside_scripts})

furlong_part(observer USES process)
furlong_part(profile USES process)
furlong_part(revisions USES process)
furlong_part(campaign USES extract revisions)
furlong_part(history USES revisions)
furlong_part(store USES model LINKS lib::sqlite)
furlong_part(analysis USES stats)
furlong_part(executor USES stats extract observer LINKS nlohmann_json::nlohmann_json)
furlong_part(ingest USES extract store)
furlong_part(planner USES campaign revisions executor store analysis)
furlong_part(runner USES planner ingest history profile)
furlong_part(report USES analysis shell)
furlong_part(pictures USES report LINKS lib::painting)
find_file(FURLONG_FONT DejaVuSans.ttf REQUIRED PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF)
furlong_embed(pictures embedded_font "${FURLONG_FONT}")
file(GLOB page CONFIGURE_DEPENDS pictures/page/*)
furlong_embed(pictures embedded_page ${page})

furlong_part(cli USES runner pictures)

file(GLOB examples CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/*.yaml")
furlong_embed(cli embedded_examples ${examples})
furlong_embed(cli embedded_schema "${PROJECT_SOURCE_DIR}/docs/furlong.schema.json")

add_executable(furlong main.cpp)
target_link_libraries(furlong PRIVATE cli)

# For the tarball. The libraries that the others need in turn must come last on the line.
add_executable(furlong-static EXCLUDE_FROM_ALL main.cpp)
list(TRANSFORM static_libraries PREPEND -l)
list(JOIN static_libraries " " static_libraries)
add_library(static_closure INTERFACE)
target_link_libraries(static_closure INTERFACE "-Wl,--start-group ${static_libraries} -Wl,--end-group")
target_link_libraries(furlong-static PRIVATE cli static_closure)
target_link_options(furlong-static PRIVATE -static -s -Wl,--gc-sections)
