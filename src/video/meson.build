video_dep = declare_dependency(dependencies: [base_dep, chips_dep])

subdir('views')
subdir('files')
