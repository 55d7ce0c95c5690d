// RUN: pleat-opt %s --verify-diagnostics

// expected-error @+1 {{must come after the ops that give its operands}}
%a = pleat.neg %b : i32
%b = pleat.neg %a : i32
