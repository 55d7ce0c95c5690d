// A file from Windows or an old Mac gives the same output, and the same line numbers.
// RUN: %python -c "import sys; b = open(sys.argv[1], 'rb').read(); [open(sys.argv[2] + name, 'wb').write(mark + b.replace(b'\n', end)) for name, mark, end in [('.crlf', b'', b'\r\n'), ('.cr', b'', b'\r'), ('.bom', b'\xef\xbb\xbf', b'\r\n')]]" %s %t
// RUN: pleat-opt --mlir-print-debuginfo < %s > %t.clean
// RUN: pleat-opt --mlir-print-debuginfo < %t.crlf | cmp %t.clean -
// RUN: pleat-opt --mlir-print-debuginfo < %t.cr | cmp %t.clean -
// RUN: pleat-opt --mlir-print-debuginfo < %t.bom | cmp %t.clean -
// RUN: pleat-compile - --emit asm -o %t.s < %s
// RUN: pleat-compile - --emit asm -o - < %t.bom | cmp %t.s -
// RUN: not pleat-run %t.bom --input 0 2>&1 | FileCheck %s

// A lone CR ends a comment, so what follows counts toward the nesting.
// RUN: %python -c "print('// a comment\r' + '[' * 300)" | not pleat-opt 2>&1 | FileCheck %s --check-prefix=DEEP
// DEEP: <stdin>:2: the nesting is past the limit

// RUN: iconv -f UTF-8 -t UTF-16 %s | not pleat-opt 2>&1 | FileCheck %s --check-prefix=WIDE
// WIDE: the file is UTF-16; save it as UTF-8

func.func @main(%x: i32) -> i32 { // Größe
  // CHECK: .bom:[[@LINE+1]]:8: error: division by zero
  %r = pleat.div %x, %x : i32
  return %r : i32
}
