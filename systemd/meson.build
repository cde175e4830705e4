unit_dir = 'lib/systemd/system'

install_data('beamd.socket', install_dir: unit_dir)
foreach unit : ['beamd.service']
  configure_file(
    input: unit + '.in',
    output: unit,
    configuration: {'bindir': prefix / get_option('bindir')},
    install_dir: unit_dir,
  )
endforeach
