pleat_library(PleatSemantics
  SOURCES
    Element.cpp
    ElementTypes.cpp
    Faults.cpp
    OpTable.cpp
    Recipe.cpp
    Shapes.cpp
    Trace.cpp
  LINK absl::inlined_vector absl::statusor fmt::fmt Sleef::sleef)

# Traced formulas only build IR, and inlining them all takes a minute.
set_source_files_properties(Trace.cpp PROPERTIES
  COMPILE_DEFINITIONS PLEAT_INLINE=inline
  COMPILE_OPTIONS -O0)
