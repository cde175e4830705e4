capture_deps = [
  files_dep,
  scene_dep,
  zlib,
  dependency('inih'),
  dependency('liblzma'),
  dependency('minizip', include_type: 'system'),
]
capture_dep = declare_dependency(
  link_with: static_library(
    'capture',
    'capture.c',
    'comparison.c',
    'emulation.c',
    'monitor.c',
    'pixel_clock.c',
    'read/csv.c',
    'read/reader.c',
    'read/sigrok.c',
    'read/text_input.c',
    'read/vcd.c',
    'report.c',
    'report_text.c',
    'sample_period.c',
    'survey.c',
    'sweep.c',
    'view.c',
    'wiring.c',
    dependencies: capture_deps,
  ),
  dependencies: capture_deps,
)

beamctl_sources += files('main.c')
beamctl_deps += [capture_dep]
