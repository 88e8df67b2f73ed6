#include "common/app/program.hpp"
#include "miniapps/iwave_asg/model_tool/convert.hpp"

int main(int argc, char** argv) {
  using namespace ridgepoint;
  return run_program("iwave_model", argc, argv, [&](const Placement& /*placement*/) {
    const Comm comm = Comm::world();
    const auto command = comm.together([&] { return iwave::parse_model_command(argc, argv); });
    const std::string report =
        command.answer.empty() ? iwave::convert(comm, command) : command.answer;
    if (comm.is_root()) fmt::print("{}", report);
  });
}
