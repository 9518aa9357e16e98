#include "cli/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <ostream>
#include <system_error>
#include <tuple>
#include <utility>

#include "tway/error.hpp"

namespace tway::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& name, int code = errno) {
  throw Error(Error::Kind::kBadInput,
              fmt::format("cannot write {}: {}", name, std::generic_category().message(code)));
}

/// Unbuffered, since the writers hand over large blocks. Keeps the cause of a failure, which the
/// standard streams lose.
class DescriptorBuffer : public std::streambuf {
 public:
  explicit DescriptorBuffer(int descriptor) : descriptor_(descriptor) {}
  [[nodiscard]] int error() const { return error_; }

 protected:
  std::streamsize xsputn(const char* data, std::streamsize size) override {
    std::streamsize done = 0;
    while (done < size && error_ == 0) {
      const ssize_t written = ::write(descriptor_, data + done, static_cast<size_t>(size - done));
      if (written >= 0) {
        done += written;
      } else if (errno == EAGAIN) {  // the parent process left the pipe non-blocking
        pollfd writable{.fd = descriptor_, .events = POLLOUT, .revents = 0};
        ::poll(&writable, 1, -1);
      } else if (errno != EINTR) {
        error_ = errno;
      }
    }
    return done;
  }

  int_type overflow(int_type character) override {
    const char c = traits_type::to_char_type(character);
    return xsputn(&c, 1) == 1 ? character : traits_type::eof();
  }

 private:
  int descriptor_;
  int error_ = 0;
};

void write_to(int descriptor, const std::string& name,
              const std::function<void(std::ostream&)>& content) {
  DescriptorBuffer buffer(descriptor);
  std::ostream stream(&buffer);
  content(stream);
  if (buffer.error() != 0) fail(name, buffer.error());
}

/// A new file beside its target. It is removed unless it takes the target's place.
class Replacement {
 public:
  Replacement(fs::path target, std::string name)
      : target_(std::move(target)), name_(std::move(name)) {
    for (int attempt = 0; descriptor_ < 0; ++attempt) {
      path_ = target_.parent_path() / fmt::format(".tway-{}-{}.tmp", ::getpid(), attempt);
      descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
      if (descriptor_ < 0 && errno != EEXIST) fail(name_);
    }
    if (struct stat old{}; ::stat(target_.c_str(), &old) == 0) {
      // Only root may give a file away, and some file systems have no permissions.
      std::ignore = ::fchown(descriptor_, old.st_uid, old.st_gid);
      ::fchmod(descriptor_, old.st_mode & 0777);
    }
  }
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() {
    if (descriptor_ >= 0) ::close(descriptor_);
    if (!path_.empty()) ::unlink(path_.c_str());
  }

  [[nodiscard]] int descriptor() const { return descriptor_; }

  void commit() {
    if (::close(std::exchange(descriptor_, -1)) != 0) fail(name_);
    if (::rename(path_.c_str(), target_.c_str()) != 0) fail(name_);
    path_.clear();
  }

 private:
  fs::path target_;
  std::string name_;
  fs::path path_;
  int descriptor_ = -1;
};

// Unlike fs::canonical, this follows a link to a file that does not exist yet.
fs::path followed(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int links = 0; links < kMostLinks; ++links) {
    const fs::path next = fs::read_symlink(path, error);
    if (error) break;
    path = path.parent_path() / next;
  }
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : resolved;
}

// For /dev/stdout and the like: replacing the file behind it would undo the shell's ">>".
int standard_stream_of(const struct stat& file) {
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat stream{};
    if (::fstat(descriptor, &stream) != 0) continue;
    if (stream.st_dev == file.st_dev && stream.st_ino == file.st_ino) return descriptor;
  }
  return -1;
}

}  // namespace

OutputFile::OutputFile(const std::string& path)
    : name_(path == "-" ? "to standard output" : fmt::format("'{}'", path)) {
  struct stat file{};
  const bool exists = path != "-" && ::stat(path.c_str(), &file) == 0;
  if (path != "-" && !exists && errno != ENOENT) fail(name_);
  const int stream = path == "-" ? STDOUT_FILENO : (exists ? standard_stream_of(file) : -1);

  if (stream >= 0 || (exists && !S_ISREG(file.st_mode))) {
    descriptor_ = stream >= 0 ? ::dup(stream) : ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) fail(name_);
    return;
  }
  if (exists && ::access(path.c_str(), W_OK) != 0) fail(name_);
  target_ = followed(path);
  // Removed again at once, so that a run that is killed leaves nothing behind.
  const Replacement trial(target_, name_);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

bool OutputFile::replaces(const fs::path& path) const {
  std::error_code ignored;
  return !target_.empty() && path != "-" &&
         (target_ == followed(path) || fs::equivalent(target_, path, ignored));
}

void OutputFile::write(const std::function<void(std::ostream&)>& content) const {
  if (target_.empty()) {
    write_to(descriptor_, name_, content);
    return;
  }
  Replacement replacement(target_, name_);
  write_to(replacement.descriptor(), name_, content);
  replacement.commit();
}

bool is_unfinished_output(const fs::path& path) {
  return path.filename().string().starts_with(".tway-") && path.extension() == ".tmp";
}

void print(std::string_view text) {
  OutputFile("-").write([&](std::ostream& out) { out << text; });
}

}  // namespace tway::cli
