#include <horo/experiments/command_line.hpp>
#include <horo/experiments/experiment.hpp>

int main(int argc, char** argv) { return horo::run_command_line(argc, argv, horo::standard_registry()); }
