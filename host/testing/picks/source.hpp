// What answers a picker's requests: chance, or a list of picks.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "testing/picks/spread.hpp"

namespace tway::detail::picks {

class Source {
 public:
  virtual ~Source() = default;
  virtual void start_case() {}
  /// A source with a free hand answers 0 once `must_end` is set.
  virtual std::uint64_t answer(const Request& request, bool must_end) = 0;
  /// Whether refused picks can be drawn again.
  [[nodiscard]] virtual bool has_others() const { return true; }
  /// Whether `enter` and `leave` are to be called around the picks of each nested arbitrary.
  [[nodiscard]] virtual bool tracks_parts() const { return true; }
  virtual void enter() {}
  virtual void leave() noexcept {}
};

class RandomSource : public Source {
 public:
  explicit RandomSource(Random& random) : random_(random) {}

  std::uint64_t answer(const Request& request, bool must_end) override {
    return must_end ? 0 : draw(request, random_);
  }
  [[nodiscard]] bool tracks_parts() const override { return false; }

 private:
  Random& random_;
};

/// The picks that one nested arbitrary made.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
  int parent = -1;
};

/// Answers from a list, with the limit in place of a pick that is too large, and 0 past its end.
/// It notes what was asked.
class ScriptSource : public Source {
 public:
  /// The picks must outlast the case.
  void load(std::span<const std::uint64_t> script) { script_ = script; }

  void start_case() override;
  std::uint64_t answer(const Request& request, bool must_end) override;
  [[nodiscard]] bool has_others() const override { return false; }
  void enter() override;
  void leave() noexcept override;

  /// The limit of each request.
  [[nodiscard]] const Picks& limits() const { return limits_; }
  /// In the order in which they began.
  [[nodiscard]] const std::vector<Span>& spans() const { return spans_; }
  /// Throws `Error` unless the case took the whole list as it stood.
  void require_exact_fit() const;

 private:
  std::span<const std::uint64_t> script_;
  Picks limits_;
  std::vector<Span> spans_;
  int open_span_ = -1;
};

/// Thrown through the user's builder, and so not a `std::exception`.
struct Rejection {};

/// Builds one case. False if it was rejected.
bool try_build(const Builder& build, Picker& picker, Source& source);

/// Builds cases until one is not rejected. Throws `Error` if that seems hopeless.
void build_by_chance(const Builder& build, Picker& picker, RandomSource& source);

/// Whether definitions are to be tried out now; see `Untried`.
bool definitions_are_tried();

}  // namespace tway::detail::picks
