install_emptydir(config_dir / 'conf.d', animation_dir)
install_data('70-beamd.rules', install_dir: 'lib/udev/rules.d')
install_data('sysusers.conf', rename: 'beamd.conf', install_dir: 'lib/sysusers.d')
install_data(
  configure_file(
    input: 'tmpfiles.conf.in',
    output: 'tmpfiles.conf',
    configuration: {'animation_dir': animation_dir},
  ),
  rename: 'beamd.conf',
  install_dir: 'lib/tmpfiles.d',
)
install_data(
  'completion/beamctl',
  'completion/beamd',
  install_dir: get_option('datadir') / 'bash-completion/completions',
)
meson.add_install_script('install-config', files('beamd.conf'), config_dir / 'beamd.conf')
