# Two components: "archive" is the program with all that C++ users need, and "wheel" is the Python
# package. Either runs wherever it is put.
include(CMakePackageConfigHelpers)
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)

function(install_runtime component folder)
  install(TARGETS tway DESTINATION ${folder}/bin COMPONENT ${component} ${ARGN})
  if(TARGET tway_mpi)
    install(TARGETS tway_mpi DESTINATION ${folder}/lib COMPONENT ${component} ${ARGN})
  endif()
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND \"${Python_EXECUTABLE}\"
    \"${PROJECT_SOURCE_DIR}/cmake/bundle.py\" ${component} \"$<TARGET_FILE:tway>\"
    \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${folder}\")" COMPONENT ${component} ${ARGN})
endfunction()

set_target_properties(tway PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
# A user's C++ runtime may be older than the one that the library comes with, and runs with.
target_link_options(tway_all INTERFACE "$<INSTALL_INTERFACE:LINKER:--allow-shlib-undefined>")
install(TARGETS tway_all EXPORT tway DESTINATION lib COMPONENT archive INCLUDES DESTINATION include)
install(EXPORT tway NAMESPACE tway:: FILE twayConfig.cmake DESTINATION lib/cmake/tway COMPONENT archive)
write_basic_package_version_file(twayConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/twayConfigVersion.cmake" DESTINATION lib/cmake/tway COMPONENT archive)
install(DIRECTORY host/include/tway DESTINATION include COMPONENT archive)
install(DIRECTORY docs models DESTINATION share/doc/tway COMPONENT archive)
install(FILES README.md DESTINATION share/doc/tway COMPONENT archive)

foreach(entry man:man/man1/tway.1 bash:bash-completion/completions/tway
    zsh:zsh/site-functions/_tway fish:fish/vendor_completions.d/tway.fish)
  string(REGEX MATCH "(.*):(.*)/(.*)" entry ${entry})
  install(CODE "set(folder \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/share/${CMAKE_MATCH_2}\")
    file(MAKE_DIRECTORY \"\${folder}\")
    execute_process(COMMAND_ERROR_IS_FATAL ANY OUTPUT_FILE \"\${folder}/${CMAKE_MATCH_3}\"
      COMMAND \"$<TARGET_FILE:tway>\" reference ${CMAKE_MATCH_1})" COMPONENT archive)
endforeach()
install_runtime(archive .)

if(TWAY_PYTHON)
  install(DIRECTORY host/python/tway DESTINATION . COMPONENT wheel EXCLUDE_FROM_ALL
    PATTERN __pycache__ EXCLUDE)
  install(TARGETS _tway DESTINATION tway COMPONENT wheel EXCLUDE_FROM_ALL)
  install(FILES "$<TARGET_FILE:tway_all>" RENAME "$<TARGET_SONAME_FILE_NAME:tway_all>"
    DESTINATION tway/lib COMPONENT wheel EXCLUDE_FROM_ALL)
  install_runtime(wheel tway EXCLUDE_FROM_ALL)
endif()
