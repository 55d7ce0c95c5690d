pleat_library(PleatApi MLIR
  SOURCES
    BuilderControlFlow.cpp
    BuilderState.cpp
    Compile.cpp
    Context.cpp
    GraphBuilder.cpp
    Program.cpp
    object/CompileObject.cpp
  LINK PleatCodegen PleatObject)

# The part of the C interface that a kernel calls. The tools have it too.
pleat_library(PleatCKernels
  SOURCES c/Attributes.cpp c/Core.cpp c/Kernel.cpp
  LINK PleatEval)

add_library(PleatC SHARED
  c/Builder.cpp c/ControlFlow.cpp c/Program.cpp c/Reductions.cpp)
target_link_libraries(PleatC PRIVATE
  $<LINK_LIBRARY:WHOLE_ARCHIVE,PleatCKernels> PleatApi)
pleat_export_only(PleatC ${CMAKE_CURRENT_SOURCE_DIR}/c/Exports.map)
set_target_properties(PleatC PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1)
if(PLEAT_C_EMBEDS_LLVM)
  pleat_embed_llvm(PleatC)
endif()
