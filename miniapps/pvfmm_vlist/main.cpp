#include "miniapps/pvfmm_vlist/app.hpp"

int main(int argc, char** argv) {
  return ridgepoint::shared_main(ridgepoint::fmm::app, argc, argv);
}
