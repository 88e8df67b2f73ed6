#include "miniapps/dg_octree/app.hpp"

int main(int argc, char** argv) { return ridgepoint::shared_main(ridgepoint::dg::app, argc, argv); }
