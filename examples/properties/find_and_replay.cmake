# PROGRAM must fail with a shrunk case and a key, and with that key run that case alone.
execute_process(COMMAND "${PROGRAM}" RESULT_VARIABLE status OUTPUT_VARIABLE found)
if(NOT status EQUAL 1 OR NOT found MATCHES "(  text = \"a+\"\n  longest run = 2\n)TWAY_REPLAY=([^\n]+)")
  message(FATAL_ERROR "no shrunk case and key (status ${status}):\n${found}")
endif()
set(shrunk "${CMAKE_MATCH_1}")

set(ENV{TWAY_REPLAY} "${CMAKE_MATCH_2}")
execute_process(COMMAND "${PROGRAM}" RESULT_VARIABLE status OUTPUT_VARIABLE replayed)
if(NOT status EQUAL 1 OR NOT replayed MATCHES "${shrunk}.*calls of the test: 1\n")
  message(FATAL_ERROR "the key did not run that case alone (status ${status}):\n${replayed}")
endif()
