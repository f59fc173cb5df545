if(NOT CUDA IN_LIST device_backend)
  return()
endif()

lytikos_add_script(cuda.emulator test_emulator.py)
# The whole of each suite takes the emulator minutes.
lytikos_add_suite(cuda.dense-sample "DenseConventions.*:DenseLu.*:DenseCholesky.*:DenseLdltOutcomes.*:DensePanel.*:DenseRefined*" 4 1)
lytikos_add_suite(cuda.sparse-sample
  "SparseConventions.*:SparseDirect.ASingleFactor*:SparseMultifrontal.TheInertia*:SparseKrylov.EveryMethodConverges" 3 1)
if(LYTIKOS_BUILD_PROGRAM)
  lytikos_add_script(cuda.answers test_answers.py LYTIKOS_PROGRAM=$<TARGET_FILE:lytikos-program>
                     PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/drivers)
endif()
if(TARGET lytikos_python)
  foreach(name devices frameworks)
    lytikos_add_script(cuda.${name} test_${name}.py
                       PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/tests/bindings)
  endforeach()
endif()
