files_deps = [base_dep, video_dep, libpng, giflib]
files_dep = declare_dependency(
  link_with: static_library(
    'files',
    'file_type.c',
    'gif_file.c',
    'still_file.c',
    'vcd_file.c',
    dependencies: files_deps,
  ),
  dependencies: files_deps,
)

# Apart from the rest, so that a cross build can check the chips with no library but zlib.
pin_script_sources = files('pin_player.c', 'pin_script.c')
pin_script_deps = [base_dep, chips_dep, zlib]
pin_script_dep = declare_dependency(
  link_with: static_library('pin_script', pin_script_sources, dependencies: pin_script_deps),
  dependencies: pin_script_deps,
)
