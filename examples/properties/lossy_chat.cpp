// A chat room whose server sends numbered messages over a network that loses, repeats, reorders and
// corrupts packets. Each member must see the room's messages in order, with none missed or doubled.
//
// The sound protocol passes. A second one keeps a member's early packets when that member leaves,
// and steering finds the rare ordering of events that this needs.
#include <algorithm>
#include <array>
#include <cstdint>
#include <iostream>
#include <map>
#include <numeric>
#include <string>
#include <tway/events.hpp>
#include <vector>

namespace {

using namespace std::chrono_literals;

constexpr std::size_t kSeats = 3;
constexpr std::size_t kWindow = 3;

/// A message on its way to a member or, with no text, a member's word of how many it has.
struct Packet {
  std::size_t seat = 0;
  int visit = 0;
  std::size_t number = 0;
  std::string text{};
  int checksum = 0;

  [[nodiscard]] int sum() const { return std::accumulate(text.begin(), text.end(), 0); }
};

struct Member {
  bool present = false;
  int visit = 0;                    ///< tells packets of an earlier visit apart
  std::vector<std::string> owed{};  ///< on the server: what was posted during this visit
  std::size_t acknowledged = 0;
  std::vector<std::string> seen{};  ///< on the member's side
  std::map<std::size_t, std::string> early{};
};

struct Room {
  bool clears_early_packets = true;
  std::array<Member, kSeats> members{};
  std::vector<Packet> network{};
  int posts = 0;

  template <class Predicate>
  [[nodiscard]] std::vector<std::size_t> seats_where(Predicate predicate) const {
    std::vector<std::size_t> seats;
    for (std::size_t seat = 0; seat < kSeats; ++seat) {
      if (std::invoke(predicate, members[seat])) seats.push_back(seat);
    }
    return seats;
  }

  void join(std::size_t seat) {
    Member next{.present = true, .visit = members[seat].visit + 1};
    if (!clears_early_packets) next.early = members[seat].early;
    members[seat] = next;
  }

  void send(std::size_t seat, std::size_t number) {
    Packet packet{seat, members[seat].visit, number, members[seat].owed[number]};
    packet.checksum = packet.sum();
    network.push_back(packet);
  }

  void post(const std::string& text) {
    ++posts;
    for (const std::size_t seat : seats_where(&Member::present)) {
      members[seat].owed.push_back(std::to_string(posts) + ": " + text);
      send(seat, members[seat].owed.size() - 1);
    }
  }

  void resend(std::size_t seat) {
    const Member& member = members[seat];
    const std::size_t end = std::min(member.owed.size(), member.acknowledged + kWindow);
    for (std::size_t number = member.acknowledged; number < end; ++number) send(seat, number);
  }

  void receive(const Packet& packet) {
    Member& member = members[packet.seat];
    if (!member.present || packet.visit != member.visit || packet.checksum != packet.sum()) return;
    if (packet.text.empty()) {
      member.acknowledged = std::max(member.acknowledged, packet.number);
      return;
    }
    if (packet.number >= member.seen.size()) member.early[packet.number] = packet.text;
    while (auto next = member.early.extract(member.seen.size()))
      member.seen.push_back(next.mapped());
    network.push_back({.seat = packet.seat, .visit = packet.visit, .number = member.seen.size()});
  }
};

bool is_away(const Member& member) { return !member.present; }
bool lags(const Member& member) {
  return member.present && member.acknowledged < member.owed.size();
}

void offer_events(const Room& room, tway::Offers<std::string_view>& offer) {
  if (!room.seats_where(is_away).empty()) offer("join", 10min);
  if (!room.seats_where(&Member::present).empty()) {
    offer("quit", 1h);
    offer("post", 20s);
  }
  if (!room.seats_where(lags).empty()) offer("resend", 2s);
  if (room.network.empty()) return;
  offer("deliver", 10ms);
  offer("lose", 100ms);
  offer("repeat", 500ms);
  offer("corrupt", 1s);
}

void apply_event(Room& room, std::string_view event, tway::Moment& now) {
  const auto a_seat = [&](auto predicate) {
    return now.pick(tway::elements(room.seats_where(predicate)));
  };
  if (event == "join") return room.join(a_seat(is_away));
  if (event == "post") return room.post(now.pick(tway::strings(tway::letters(), {1, 8})));
  if (event == "resend") return room.resend(a_seat(lags));
  if (event == "quit") {
    room.members[a_seat(&Member::present)].present = false;
    return;
  }
  const auto place = room.network.begin() + now.below(room.network.size());
  Packet packet = *place;
  if (event != "repeat") room.network.erase(place);
  if (event == "corrupt") packet.text += '#';
  if (event != "lose") room.receive(packet);
}

tway::EventSystem<Room, std::string_view> chat(bool clears_early_packets) {
  const auto each_member = [](bool (*holds)(const Member&)) {
    return [holds](const Room& room) { return std::ranges::all_of(room.members, holds); };
  };
  return {.start = [=] { return Room{.clears_early_packets = clears_early_packets}; },
          .periods = offer_events,
          .apply = apply_event,
          .invariants = {{"members see what was posted, in order", each_member([](const Member& m) {
                            return std::ranges::mismatch(m.seen, m.owed).in1 == m.seen.end();
                          })},
                         {"only what was seen is acknowledged", each_member([](const Member& m) {
                            return m.acknowledged <= m.seen.size();
                          })}}};
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape)
  for (const bool steer : {false, true}) {
    const auto summary = tway::simulate(chat(true), {.runs = 8, .max_steps = 200, .steer = steer});
    std::cout << (steer ? "Steered: " : "By chance: ") << to_string(summary) << "\n\n";
  }
  try {
    tway::simulate(chat(false), {.max_steps = 200, .steer = true});
  } catch (const tway::TestFailure& failure) {
    std::cout << "With early packets kept across visits, " << failure.what() << '\n';
    return 0;
  }
  std::cout << "The planted fault was not found.\n";
  return 1;
}
