#include <horo/experiments/cli/command_line.hpp>
#include <horo/experiments/settings/experiment.hpp>

int main(int argc, char** argv) { return horo::run_command_line(argc, argv, horo::standard_registry()); }
