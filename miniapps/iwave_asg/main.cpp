#include "miniapps/iwave_asg/app.hpp"

int main(int argc, char** argv) {
  return ridgepoint::shared_main(ridgepoint::iwave::app, argc, argv);
}
