# NAME.c is a target, and corpus/NAME holds its seeds and every input that once broke it.
fuzz_targets = {
  'board': [link_dep],
  'c_source': [art_dep],
  'capture_files': [capture_dep],
  'capture_signal': [capture_dep],
  'commands': [control_dep],
  'config': [config_dep],
  'hex': [art_dep],
  'pictures': [art_import_dep],
  'pins': [pin_script_dep],
  'plan': [art_import_dep],
  'spidev': [spidev_dep],
}

foreach name, deps : fuzz_targets
  target = static_library('fuzz-' + name, name + '.c', 'fuzz.c', dependencies: [base_dep, deps])
  replay = executable('replay-' + name, 'replay.c', link_with: target, dependencies: base_dep)
  test('corpus-' + name, replay, args: meson.current_source_dir() / 'corpus' / name, suite: 'unit')

  # Only `run` builds these, with clang.
  executable(
    'fuzz-' + name,
    link_whole: target,
    link_args: '-fsanitize=fuzzer',
    build_by_default: false,
  )
endforeach
