# The compiler flags for each width that lanes.h may pick on this target.
lanes_flags = {'1': []}
if host_machine.cpu_family() == 'x86_64'
  lanes_flags += {'16': ['-msse4.1'], '32': ['-mavx2'], '64': ['-mavx512vbmi', '-mavx512vl']}
elif host_machine.cpu_family() == 'aarch64'
  lanes_flags += {'16': []}
elif cc.get_define('__ARM_PCS_VFP') != ''
  lanes_flags += {'16': ['-march=armv7-a', '-mfpu=neon']}
endif

# Each chip's folder adds its sources to these.
chips_sources = files('lanes.c', 'pixels.c')
chips_lanes_sources = files('pixels_lanes.c')
subdir('nyancat')
subdir('raybox')

chips_lanes = []
foreach width, flags : lanes_flags
  chips_lanes += static_library(
    'chips-lanes-' + width,
    chips_lanes_sources,
    c_args: ['-DLANES=' + width, flags],
    include_directories: src_include,
    override_options: 'optimization=3',
  )
endforeach

chips_dep = declare_dependency(
  link_with: static_library(
    'chips',
    chips_sources,
    link_whole: chips_lanes,
    include_directories: src_include,
    override_options: 'optimization=3',
  ),
  include_directories: src_include,
  dependencies: libm,
)
