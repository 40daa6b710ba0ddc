add_test(NAME symbols COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-symbols" $<TARGET_FILE:farwood>
                              $<TARGET_FILE:farwood_gl> $<TARGET_FILE:farwood_io>
                              $<TARGET_FILE:farwood_store> $<TARGET_FILE:farwood_net>)
add_test(NAME layers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-layers")
add_test(NAME layers_can_fail COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test-check-layers")
