#pragma once

namespace furlong::launcher {

/// Forks, and returns only in the child, with the socket for `submit_to_tracer`. The parent answers the calls of traced
/// processes for as long as any lives, and tells furlong what they did.
///
/// It is a process of its own so that its memory counts for no command, and the parent because many systems let only an
/// ancestor read a process's memory.
int fork_below_tracer();

}  // namespace furlong::launcher
