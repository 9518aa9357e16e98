#include "construct/lanes.hpp"

#include <atomic>
#include <chrono>
#include <exception>
#include <future>
#include <utility>
#include <vector>

namespace tway::construct {
namespace {

// Below this, starting threads takes much of what they save.
constexpr Cost kLeastThreadedWork = 2'000'000;
constexpr std::chrono::milliseconds kWaitBetweenPolls{10};

struct Cancelled : std::exception {};

struct Account {
  Cost spent;
  bool fell_short;
};

}  // namespace

void run_lanes(const std::function<void(int, Budget&)>& run, int threads, Budget& budget) {
  const Cost share = budget.left() / kLanes;
  const bool threaded = threads != 1 && share >= kLeastThreadedWork;
  std::atomic<bool> cancelled = false;
  const auto run_one = [&](int lane) {
    Budget own(share, [&] {
      if (!threaded) budget.poll();
      if (cancelled) throw Cancelled();
    });
    run(lane, own);
    return Account{own.spent(), own.fell_short()};
  };
  // The futures wait for their threads as they are destroyed.
  std::vector<std::future<Account>> lanes;
  try {
    for (int lane = 0; lane < kLanes; ++lane) {
      // Given the choice, it defers a lane only if no thread can be started.
      const std::launch policy =
          threaded ? std::launch::async | std::launch::deferred : std::launch::deferred;
      lanes.push_back(std::async(policy, run_one, lane));
    }
    for (std::future<Account>& lane : lanes) {
      while (lane.wait_for(kWaitBetweenPolls) == std::future_status::timeout) budget.poll();
      const Account account = lane.get();
      budget.spend(account.spent);
      if (account.fell_short) budget.fall_short();
    }
  } catch (...) {
    cancelled = true;
    throw;
  }
}

}  // namespace tway::construct
