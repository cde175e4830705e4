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

# Once installed, the changelog lies among the pages that it links to.
custom_target(
  input: '../CHANGELOG.md',
  output: 'CHANGELOG.md',
  command: ['sed', 's|](docs/|](|g', '@INPUT@'],
  capture: true,
  install: true,
  install_dir: get_option('datadir') / 'doc/beamd',
)

install_subdir(
  '.',
  install_dir: get_option('datadir') / 'doc/beamd',
  strip_directory: true,
  exclude_directories: 'examples',
  exclude_files: 'meson.build',
)
subdir('examples')
