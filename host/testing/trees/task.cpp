#include "tway/test_tree/task.hpp"

#include <condition_variable>
#include <mutex>

#include "tway/error.hpp"

namespace tway::detail::trees {

bool Meeting::wait(std::function<void()> go_on) {
  go_on_ = std::move(go_on);
  return !one_is_here_.exchange(true);
}

void Meeting::block(const TestLoop& loop) {
  struct Alarm {
    std::mutex mutex;
    std::condition_variable bell;
    std::atomic<bool> rung = false;
  };
  // Shared, as the thread that rings may still hold it when this one has gone on.
  const auto alarm = std::make_shared<Alarm>();
  const auto ring = [alarm] {
    const std::scoped_lock lock(alarm->mutex);
    alarm->rung = true;
    alarm->bell.notify_one();
  };
  if (!wait(ring)) return;
  while (loop && !alarm->rung) loop();
  std::unique_lock lock(alarm->mutex);
  alarm->bell.wait(lock, [&] { return alarm->rung.load(); });
}

void Meeting::arrive() {
  // The reader destroys this meeting as it goes on, so the function is moved out first.
  if (one_is_here_.exchange(true)) std::exchange(go_on_, {})();
}

void use_once(std::atomic<bool>& used, const char* message) {
  if (used.exchange(true)) throw Error(Error::Kind::kBadInput, message);
}

}  // namespace tway::detail::trees
