if(NOT CUDA IN_LIST device_backend)
  return()
endif()

lytikos_add_script(cuda.emulator test_emulator.py)
# The whole of the sparse suite takes the emulator several minutes.
lytikos_add_suite(cuda.sparse-sample
  "SparseConventions.*:SparseDirect.ASingleFactor*:SparseKrylov.EveryMethod*:SparseSurvey.Derivatives*" 3 1)
if(LYTIKOS_BUILD_PROGRAM)
  lytikos_add_script(cuda.answers test_answers.py LYTIKOS_PROGRAM=$<TARGET_FILE:lytikos-program>
                     PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/drivers)
endif()
if(TARGET lytikos_python)
  lytikos_add_script(cuda.devices test_devices.py
                     PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/tests/bindings)
endif()
