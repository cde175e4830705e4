scene_deps = [art_dep, control_dep, views_dep]
scene_dep = declare_dependency(
  link_with: static_library(
    'scene',
    'arrangement.c',
    'beam.c',
    'captions.c',
    'compositor.c',
    'exhibit.c',
    'hints.c',
    'label.c',
    'placard.c',
    'scene.c',
    'stage.c',
    dependencies: scene_deps,
  ),
  dependencies: scene_deps,
)
