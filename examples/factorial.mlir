func.func private @factorial(%n: i64) -> i64 {
  %one = pleat.constant 1 : i64
  %done = pleat.le %n, %one : (i64, i64) -> i1
  %result = scf.if %done -> i64 {
    scf.yield %one : i64
  } else {
    %less = pleat.sub %n, %one : i64
    %rest = func.call @factorial(%less) : (i64) -> i64
    %product = pleat.mul %n, %rest : i64
    scf.yield %product : i64
  }
  return %result : i64
}

func.func @main() -> i64 {
  %five = pleat.constant 5 : i64
  %result = func.call @factorial(%five) : (i64) -> i64
  return %result : i64
}
