unit_tests += {
  'pin-scripts': [files('pin_scripts.c'), [pin_script_dep]],
  'probe': [files('probe.c'), [views_dep, art_dep]],
  'faults': [files('faults.c'), [views_dep]],
  'views': [files('views.c'), [views_dep, art_dep]],
  'beam': [files('beam.c'), [scene_dep]],
  'exhibit': [files('exhibit.c'), [scene_dep]],
  'stage': [files('stage.c'), [scene_dep, files_dep]],
}
