world_dep = declare_dependency(
  link_with: static_library(
    'world',
    'maze.c',
    'player.c',
    'pose.c',
    'route.c',
    'survey.c',
    'tour.c',
    dependencies: chips_dep,
  ),
  dependencies: chips_dep,
)
