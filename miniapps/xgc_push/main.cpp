#include "miniapps/xgc_push/app.hpp"

int main(int argc, char** argv) {
  return ridgepoint::shared_main(ridgepoint::xgc::app, argc, argv);
}
