video_lanes = []
foreach width, flags : lanes_flags
  video_lanes += static_library(
    'video-lanes-' + width,
    'transform_lanes.c',
    c_args: ['-DLANES=' + width, flags],
    include_directories: src_include,
    override_options: 'optimization=3',
  )
endforeach

video_dep = declare_dependency(
  link_with: static_library(
    'video',
    'drawing.c',
    'layout.c',
    'painter.c',
    'picture.c',
    'resample.c',
    'transform.c',
    link_whole: video_lanes,
    dependencies: chips_dep,
  ),
  dependencies: chips_dep,
)

subdir('views')
subdir('files')
