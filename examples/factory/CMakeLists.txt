find_package(GTest REQUIRED)

tway_example(factory_readme UNOPTIMISED SOURCES readme.cpp)
tway_example(factory_strings UNOPTIMISED SOURCES strings.cpp)
tway_example(factory_guide UNOPTIMISED SOURCES guide.cpp LIBRARIES Catch2::Catch2WithMain)
tway_example(factory_gtest UNOPTIMISED SOURCES gtest.cpp LIBRARIES GTest::gtest_main)

foreach(example factory_guide factory_gtest)
  add_test(NAME ${example} COMMAND ${example})
endforeach()
add_test(NAME factory_readme
  COMMAND sh -c "test $(\"$0\" | wc -l) -eq 12" $<TARGET_FILE:factory_readme>)
# The lower bound, and the most that we allow ourselves.
add_test(NAME factory_strings
  COMMAND sh -c "n=$(\"$0\" | wc -l); test $n -ge 19631 -a $n -le 24000" $<TARGET_FILE:factory_strings>)
