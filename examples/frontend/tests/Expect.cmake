execute_process(COMMAND ${COMMAND} RESULT_VARIABLE code
  OUTPUT_VARIABLE found ERROR_VARIABLE found)
file(READ ${NAME}.txt wanted)
if(NOT code STREQUAL CODE OR NOT found STREQUAL wanted)
  message(FATAL_ERROR
    "Wanted exit code ${CODE} and\n${wanted}but got ${code} and\n${found}")
endif()
