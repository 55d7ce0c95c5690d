// RUN: pleat-opt %s --pleat-import | FileCheck %s

// CHECK:      module {
// CHECK-NEXT: }
"sdy.mesh"() <{sym_name = "mesh"}> : () -> ()
