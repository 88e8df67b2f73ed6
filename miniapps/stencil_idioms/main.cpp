#include "miniapps/stencil_idioms/app.hpp"

int main(int argc, char** argv) {
  return ridgepoint::shared_main(ridgepoint::idioms::app, argc, argv);
}
