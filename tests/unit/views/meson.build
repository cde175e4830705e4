unit_tests += {
  'pin-scripts': [files('pin_scripts.c'), [pin_script_dep]],
  'probe': [files('probe.c'), [views_dep, art_dep]],
  'views': [files('views.c'), [views_dep, art_dep]],
  'beam': [
    files('beam.c', meson.project_source_root() / 'daemon/beam.c'),
    [views_dep, control_dep, declare_dependency(include_directories: '../../../daemon')],
  ],
}
