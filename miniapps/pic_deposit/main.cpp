#include "miniapps/pic_deposit/app.hpp"

int main(int argc, char** argv) {
  return ridgepoint::shared_main(ridgepoint::pic::app, argc, argv);
}
