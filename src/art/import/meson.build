# Apart from art_dep, so that the daemon links no picture decoder.
art_import_deps = [art_dep, files_dep, libpng, giflib, libm]
art_import_dep = declare_dependency(
  link_with: static_library(
    'art-import',
    'fit.c',
    'footage.c',
    'gif_decoder.c',
    'import.c',
    'palette.c',
    'pictures.c',
    'png_decoder.c',
    'preview.c',
    'source.c',
    'timing.c',
    dependencies: art_import_deps,
  ),
  dependencies: art_import_deps,
)
