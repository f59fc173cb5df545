target_sources(lytikos-tests PRIVATE communicator_test.cpp control_group_test.cpp
               gpu_awareness_test.cpp hardware_test.cpp machine_file_test.cpp
               schedule_test.cpp transport_test.cpp)

lytikos_add_suite(comm "Comm*" 8 1)
