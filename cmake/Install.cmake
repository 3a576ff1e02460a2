# What 'cmake --install' and the .deb hold. scripts/package makes the tarball from the same files.
include(GNUInstallDirs)
install(TARGETS furlong)

function(furlong_install_generated what name destination)
  set(file "${PROJECT_BINARY_DIR}/generated/${name}")
  install(CODE "
    file(MAKE_DIRECTORY \"${PROJECT_BINARY_DIR}/generated\")
    execute_process(COMMAND \"$<TARGET_FILE:furlong>\" generate ${what} OUTPUT_FILE \"${file}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES "${file}" DESTINATION "${destination}")
endfunction()

# Debian's zsh looks in vendor-completions below /usr, and every zsh in site-functions below /usr/local.
furlong_install_generated(zsh _furlong "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")
furlong_install_generated(zsh _furlong "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions")
furlong_install_generated(bash furlong "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
furlong_install_generated(fish furlong.fish "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")
furlong_install_generated(man furlong.1 "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES README.md CHANGELOG.md ARCHITECTURE.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The furlong project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "runs benchmark campaigns and says what really changed")
set(CPACK_PACKAGE_DESCRIPTION "One short file plans, builds, runs, reads, judges and reports a sweep of benchmarks.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
include(CPack)
