#include "engine/checkpoint.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <type_traits>

namespace tway {
namespace {

using kernels::Word;

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "twaychk\n";
constexpr Word kFormatVersion = 1;
// Raise this with any change to `EngineState` or its parts, or to the order of columns or terms.
constexpr Word kEngineRevision = 3;

[[noreturn]] void refuse(const std::string& why) {
  throw Error(Error::Kind::kBadInput, "the checkpoint " + why);
}

Word checksum(std::string_view bytes) {
  Word sum = bytes.size();
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(Word)) {
    Word word = 0;
    std::memcpy(&word, bytes.data() + at, std::min(sizeof word, bytes.size() - at));
    sum = kernels::scramble(sum + word);
  }
  return sum;
}

class Writer {
 public:
  template <class T>
  void value(const T& item) {
    static_assert(std::is_trivially_copyable_v<T>);
    bytes.append(reinterpret_cast<const char*>(&item), sizeof item);
  }
  template <class T>
  void list(const std::vector<T>& items) {
    value(Word{items.size()});
    bytes.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
  }
  template <class T>
  bool present(const std::optional<T>& item) {
    value(Word{item.has_value()});
    return item.has_value();
  }
  template <class T>
  void length(const std::vector<T>& items) {
    value(Word{items.size()});
  }

  std::string bytes{kMagic};
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  Word word() {
    Word item = 0;
    value(item);
    return item;
  }
  template <class T>
  void value(T& item) {
    take(&item, 1);
  }
  template <class T>
  void list(std::vector<T>& items) {
    length(items);
    if (!items.empty()) take(items.data(), items.size());
  }
  template <class T>
  void length(std::vector<T>& items) {
    const Word count = word();
    if (count > rest_.size() / sizeof(T)) refuse("is damaged");
    items.resize(count);
  }
  template <class T>
  bool present(std::optional<T>& item) {
    if (word() != 0) item.emplace();
    return item.has_value();
  }

 private:
  template <class T>
  void take(T* items, std::size_t count) {
    if (rest_.size() < count * sizeof(T)) refuse("is damaged");
    std::memcpy(static_cast<void*>(items), rest_.data(), count * sizeof(T));
    rest_.remove_prefix(count * sizeof(T));
  }

  std::string_view rest_;
};

/// Writes the state, or reads it.
template <class Archive, class State>
void transfer(Archive& archive, State& engine) {
  if (!archive.present(engine)) return;
  archive.list(engine->cells);
  archive.value(engine->growth);
  archive.value(engine->standing);
  archive.value(engine->rounds);
  if (!archive.present(engine->portfolio)) return;
  archive.value(engine->portfolio->totals);
  archive.length(engine->portfolio->lanes);
  for (auto& lane : engine->portfolio->lanes) {
    archive.value(lane.counters);
    archive.value(lane.origin);
    archive.list(lane.cells);
    archive.list(lane.best);
    archive.list(lane.loss);
    archive.list(lane.moved_at);
    archive.list(lane.gaps);
    archive.list(lane.heavy);
    archive.list(lane.weights);
    archive.value(lane.weighed_rows);
  }
}

std::vector<Word> engine_key(const Options& options) {
  return {kEngineRevision, options.seed, options.max_rows.value_or(0)};
}

}  // namespace

std::string encode(const Checkpoint& checkpoint, const Model& model, const Options& options) {
  std::vector<Value> cells;
  for (const Row row : checkpoint.rows) cells.insert(cells.end(), row.begin(), row.end());
  Writer writer;
  writer.value(kFormatVersion);
  writer.value(fingerprint(model));
  writer.list(cells);
  writer.list(engine_key(options));
  transfer(writer, checkpoint.engine);
  writer.value(checksum(writer.bytes));
  return std::move(writer.bytes);
}

Checkpoint decode(std::string_view bytes, const Model& model, const Options& options) {
  if (!bytes.starts_with(kMagic)) refuse("is not one of tway's");
  Reader reader(bytes.substr(kMagic.size()));
  if (const Word version = reader.word(); version != kFormatVersion) {
    refuse(fmt::format("has format version {}, and this tway reads version {}", version,
                       kFormatVersion));
  }
  const std::size_t checked = bytes.size() - sizeof(Word);
  if (Reader(bytes.substr(checked)).word() != checksum(bytes.substr(0, checked)))
    refuse("is damaged");
  if (reader.word() != fingerprint(model)) {
    refuse("is of another model, strength or set of included rows");
  }
  std::vector<Value> cells;
  reader.list(cells);
  const std::size_t width = model.parameters.size();
  if (cells.size() % width != 0) refuse("is damaged");
  Checkpoint checkpoint;
  for (Row rest = cells; !rest.empty(); rest = rest.subspan(width))
    checkpoint.rows.push_back(rest.first(width));
  validate(model, checkpoint.rows);
  std::vector<Word> key;
  reader.list(key);
  // Going on would cut the saved rows short, and the next save would lose them.
  if (key.empty() || key.back() != engine_key(options).back()) refuse("has another limit on rows");
  if (key == engine_key(options)) transfer(reader, checkpoint.engine);
  return checkpoint;
}

}  // namespace tway
