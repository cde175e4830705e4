spi_in_dep = declare_dependency(dependencies: [base_dep, control_dep])
