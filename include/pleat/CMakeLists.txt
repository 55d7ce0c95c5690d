include_directories(${MLIR_INCLUDE_DIRS})

set(LLVM_TARGET_DEFINITIONS PleatDialect.td)
mlir_tablegen(PleatDialect.h.inc -gen-dialect-decls)
mlir_tablegen(PleatDialect.cpp.inc -gen-dialect-defs)
mlir_tablegen(PleatAttributes.h.inc -gen-attrdef-decls)
mlir_tablegen(PleatAttributes.cpp.inc -gen-attrdef-defs)

set(LLVM_TARGET_DEFINITIONS PleatInterfaces.td)
mlir_tablegen(PleatInterfaces.h.inc -gen-op-interface-decls)
mlir_tablegen(PleatInterfaces.cpp.inc -gen-op-interface-defs)

set(LLVM_TARGET_DEFINITIONS PleatOps.td)
mlir_tablegen(PleatOps.h.inc -gen-op-decls)
mlir_tablegen(PleatOps.cpp.inc -gen-op-defs)

add_public_tablegen_target(PleatGeneratedHeaders)
