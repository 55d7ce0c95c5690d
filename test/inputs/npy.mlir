// RUN: rm -rf %t && %python %S/Inputs/round_trip.py %t

// DEFINE: %{array} =
// DEFINE: %{save} = %python -c "import numpy as np, sys; np.save(sys.argv[1], %{array})" %t/x.npy
// DEFINE: %{refuse} = not pleat-run %s --input 1 --input %t/x.npy 2>&1 | FileCheck %s --check-prefix

// REDEFINE: %{array} = np.zeros((3, 2))
// RUN: %{save} && %{refuse} TYPE
// TYPE: error: argument 1 is tensor<3x2xf64>, but the function takes tensor<?x2xf32>

// REDEFINE: %{array} = np.zeros((2, 3), 'f4')
// RUN: %{save} && %{refuse} SHAPE
// SHAPE: error: argument 1 is tensor<2x3xf32>, but the function takes tensor<?x2xf32>

// RUN: truncate -s -4 %t/x.npy && %{refuse} SHORT
// SHORT: error: argument 1 ({{.*}}x.npy): it has 20 bytes of data, but its shape needs 24
// RUN: truncate -s 40 %t/x.npy && %{refuse} HEADER
// HEADER: it ends inside its header
// RUN: truncate -s 0 %t/x.npy && %{refuse} EMPTY
// EMPTY: it is not a .npy file
// RUN: rm %t/x.npy && %{refuse} ABSENT
// ABSENT: argument 1 {{.*}} No such file or directory

// REDEFINE: %{array} = np.zeros((3, 2), complex)
// RUN: %{save} && %{refuse} COMPLEX
// COMPLEX: argument 1 {{.*}} its element type is '<c16', which the dialect lacks

// REDEFINE: %{array} = np.zeros(2, [('shape', 'f4'), ('descr', 'f4')])
// RUN: %{save} && %{refuse} RECORD
// RECORD: its element type is 'a record'

// REDEFINE: %{array} = np.array([None])
// RUN: %{save} && %{refuse} PICKLE
// PICKLE: its element type is '|O'

func.func @main(%scale: f32, %x: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %r = pleat.mul %scale, %x : (f32, tensor<?x2xf32>) -> tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}
