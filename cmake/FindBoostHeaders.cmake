# Packages of just Boost's headers ship no CMake configuration. Its Parser is the newest that we use.
find_path(BoostHeaders_INCLUDE_DIR boost/parser/parser.hpp)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(BoostHeaders REQUIRED_VARS BoostHeaders_INCLUDE_DIR)

if(BoostHeaders_FOUND AND NOT TARGET Boost::headers)
  add_library(Boost::headers INTERFACE IMPORTED)
  target_include_directories(Boost::headers INTERFACE "${BoostHeaders_INCLUDE_DIR}")
  # Tracing more than doubles the time to compile a grammar.
  target_compile_definitions(Boost::headers INTERFACE BOOST_PARSER_DISABLE_TRACE)
endif()
