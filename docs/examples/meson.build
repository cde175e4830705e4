install_data(
  'look.sh',
  'orbit.py',
  'pico_master.py',
  'raybox_controller.py',
  'treasure_hunt.py',
  install_dir: get_option('datadir') / 'doc/beamd/examples',
)
install_subdir('workshop', install_dir: get_option('datadir') / 'doc/beamd/examples')
