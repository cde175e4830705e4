unit_dir = 'lib/systemd/system'

install_data('beamd.socket', install_dir: unit_dir)
foreach unit : ['beamd.service', 'beamd-spidev.service']
  configure_file(
    input: unit + '.in',
    output: unit,
    configuration: {
      'bindir': prefix / get_option('bindir'),
      'libexecdir': prefix / get_option('libexecdir'),
    },
    install_dir: unit_dir,
  )
endforeach
