views_dep = declare_dependency(dependencies: [base_dep, video_dep])
