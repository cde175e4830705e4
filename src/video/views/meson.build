views_deps = [base_dep, video_dep, dependency('freetype2', include_type: 'system')]
views_dep = declare_dependency(
  link_with: static_library(
    'views',
    'beam_pipeline.c',
    'beam_raster.c',
    'beam_scope.c',
    'beam_tracer.c',
    'beam_view.c',
    'compare.c',
    'draw.c',
    'font.c',
    'map_view.c',
    'probe.c',
    'text.c',
    c_args: '-DBEAMD_FONT_DIR="@0@"'.format(get_option('font_dir')),
    dependencies: views_deps,
  ),
  dependencies: views_deps,
)
