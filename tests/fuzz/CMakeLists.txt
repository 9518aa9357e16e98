# Without libFuzzer the target is only described, which is what the linters need.
if(TWAY_FUZZ)
  add_executable(fuzz_parsers fuzz_parsers.cpp)
  target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzz_parsers OBJECT EXCLUDE_FROM_ALL fuzz_parsers.cpp)
endif()
target_link_libraries(fuzz_parsers PRIVATE tway_formats)
