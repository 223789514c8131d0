// Keeps the processes that a library starts from outliving its worker.
#pragma once

namespace isadiff::worker {

// From now on orphans become our children, even those that have left the session.
void adopt_orphans();

void end_descendants();

}  // namespace isadiff::worker
