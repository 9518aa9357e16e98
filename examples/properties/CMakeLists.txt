foreach(name find_bug lossy_chat property_guide)
  tway_example(${name} UNOPTIMISED SOURCES ${name}.cpp)
endforeach()

add_test(NAME examples.lossy_chat COMMAND lossy_chat)
add_test(NAME examples.property_guide COMMAND property_guide)
add_test(NAME examples.find_bug
  COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:find_bug>"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/find_and_replay.cmake")
