// Gives a Tpetra that was built for real numbers alone its complex classes, from their templates.
// It must come before all other headers.
#pragma once

#include <TpetraCore_config.h>

#ifndef HAVE_TPETRA_INST_COMPLEX_DOUBLE
#define HAVE_TEUCHOS_COMPLEX
#define HAVE_TPETRA_INST_COMPLEX_DOUBLE

#include <Tpetra_CrsMatrix.hpp>
#include <Tpetra_CrsMatrix_def.hpp>
#include <Tpetra_Details_getDiagCopyWithoutOffsets_def.hpp>
#include <Tpetra_Details_localDeepCopyRowMatrix_def.hpp>
#include <Tpetra_Details_packCrsMatrix_def.hpp>
#include <Tpetra_Details_unpackCrsMatrixAndCombine_def.hpp>
#include <Tpetra_DistObject_def.hpp>
#include <Tpetra_LocalCrsMatrixOperator_def.hpp>
#include <Tpetra_MultiVector_def.hpp>
#include <Tpetra_RowMatrix_def.hpp>
#include <Tpetra_Vector_def.hpp>
#endif
