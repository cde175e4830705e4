cmocka = dependency('cmocka')
python = find_program('/usr/bin/python3')

test_env = environment(
  {
    'BEAMD_BUILD': meson.project_build_root(),
    'BEAMD_VECTORS': meson.current_source_dir() / 'vectors',
  },
)

unit_dep = declare_dependency(dependencies: cmocka, include_directories: 'support')
fake_hotplug = files('support/fake_hotplug.c')

# Each folder's meson.build adds NAME: [sources, dependencies] for its cmocka programs.
unit_tests = {}
foreach area : [
  'base',
  'chips',
  'video',
  'views',
  'art',
  'capture',
  'world',
  'control',
  'display',
  'input',
  'spi',
  'link',
  'daemon',
]
  subdir('unit' / area)
endforeach

foreach name, parts : unit_tests
  program = executable('test-' + name, parts[0], dependencies: [unit_dep, parts[1]])
  test(name, program, env: test_env, suite: 'unit', timeout: 120)
endforeach

subdir('fuzz')

shared_module(
  'count-allocations',
  'support/count_allocations.c',
  override_options: 'b_sanitize=none',
)

executable(
  'bench-frames',
  'bench/frames.c',
  workload_sources,
  dependencies: [scene_dep, world_dep],
  build_by_default: false,
)

executable(
  'bench-playlist',
  'bench/playlist.c',
  dependencies: [unit_dep, frame_loop_dep, config_dep],
  build_by_default: false,
)
