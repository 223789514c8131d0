// When to stop: the time, and Ctrl-C.
#pragma once

namespace isadiff {

double seconds_now();

// From now on SIGINT, SIGTERM and SIGHUP end pending work instead of the program. A second one
// kills it.
void catch_interrupts();
bool interrupted();

}  // namespace isadiff
