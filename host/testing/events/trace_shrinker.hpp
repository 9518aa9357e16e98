// Makes a failing trace shorter by deleting events, and then lowers their picks. The events that
// stay keep their times, and each is on offer at its turn.
#pragma once

#include "testing/events/loop.hpp"

namespace tway::detail::events {

Trace shrunk(Loop& loop, Trace trace, std::uint64_t max_replays);

}  // namespace tway::detail::events
