# Apart from art_dep, so that the daemon links no picture decoder.
art_import_deps = [art_dep, files_dep, libpng, giflib, libm]
art_import_dep = declare_dependency(
  link_with: static_library(
    'art-import',
    'convert.c',
    'fit.c',
    'gif_decoder.c',
    'import.c',
    'palette.c',
    'picture_file.c',
    'png_decoder.c',
    'preview.c',
    'timing.c',
    dependencies: art_import_deps,
    # For the vectoriser, which halves the time of fitting a large picture.
    override_options: ['optimization=3'],
  ),
  dependencies: art_import_deps,
)
