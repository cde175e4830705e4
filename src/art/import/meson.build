# Apart from art_dep, so that the daemon links no picture decoder.
art_import_deps = [
  art_dep,
  files_dep,
  libpng,
  giflib,
  libm,
  dependency('libexif'),
  dependency('libturbojpeg'),
  dependency('libwebp'),
  dependency('libwebpdemux'),
  dependency('stb'),
]
art_import_dep = declare_dependency(
  link_with: static_library(
    'art-import',
    'convert.c',
    'decoders/bmp.c',
    'decoders/canvas.c',
    'decoders/exif.c',
    'decoders/gif.c',
    'decoders/jpeg.c',
    'decoders/png.c',
    'decoders/webp.c',
    'fit.c',
    'import.c',
    'palette.c',
    'picture_file.c',
    'preview.c',
    'sheet.c',
    'timing.c',
    dependencies: art_import_deps,
    # For the vectoriser, which speeds up the fitting of a large picture.
    override_options: ['optimization=3'],
  ),
  dependencies: art_import_deps,
)
