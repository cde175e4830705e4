files_deps = [base_dep, video_dep, libpng, giflib]
files_dep = declare_dependency(
  link_with: static_library(
    'files',
    'file_type.c',
    'gif_file.c',
    'still_file.c',
    dependencies: files_deps,
  ),
  dependencies: files_deps,
)
