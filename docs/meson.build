scdoc = find_program('scdoc')

foreach page : ['beamctl.1', 'beamd.1', 'beamd.conf.5']
  custom_target(
    input: 'man' / page + '.scd',
    output: page,
    command: scdoc,
    feed: true,
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man' + page.split('.')[-1],
  )
endforeach

install_subdir(
  '.',
  install_dir: get_option('datadir') / 'doc/beamd',
  strip_directory: true,
  exclude_directories: 'examples',
  exclude_files: 'meson.build',
)
subdir('examples')
