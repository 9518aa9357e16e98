# Boost.Parser is only headers, and packages of just the headers ship no CMake configuration.
find_path(BoostParser_INCLUDE_DIR boost/parser/parser.hpp)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(BoostParser REQUIRED_VARS BoostParser_INCLUDE_DIR)

if(BoostParser_FOUND AND NOT TARGET Boost::parser)
  add_library(Boost::parser INTERFACE IMPORTED)
  target_include_directories(Boost::parser INTERFACE "${BoostParser_INCLUDE_DIR}")
  # Tracing more than doubles the time to compile a grammar.
  target_compile_definitions(Boost::parser INTERFACE BOOST_PARSER_DISABLE_TRACE)
endif()
