// What untyped factories make. Unlike `std::any`, it can hold a value that only moves.
#pragma once

#include <concepts>
#include <type_traits>
#include <typeinfo>
#include <utility>

namespace tway {

class AnyValue {
 public:
  template <class T>
    requires(!std::same_as<T, AnyValue>)
  explicit AnyValue(T value)
      : object_(new T(std::move(value))),
        type_(&typeid(T)),
        destroy_([](void* object) { delete static_cast<T*>(object); }) {}
  AnyValue(AnyValue&& other) noexcept
      : object_(std::exchange(other.object_, nullptr)),
        type_(std::exchange(other.type_, &typeid(void))),
        destroy_(other.destroy_) {}
  AnyValue& operator=(AnyValue&& other) noexcept {
    std::swap(object_, other.object_);
    std::swap(type_, other.type_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~AnyValue() { destroy_(object_); }

  /// Every value is an `AnyValue`, as well as being of its own type.
  template <class T>
  [[nodiscard]] bool is() const {
    return std::same_as<T, AnyValue> || *type_ == typeid(T);
  }

  /// Throws `Error`, naming both types, unless the value is a `T`.
  template <class T>
  [[nodiscard]] const T& as() const& {
    if constexpr (std::same_as<T, AnyValue>) {
      return *this;
    } else {
      return *static_cast<const T*>(checked(typeid(T)));
    }
  }
  template <class T>
  [[nodiscard]] T as() && {
    return std::move(const_cast<T&>(as<T>()));
  }

 private:
  [[nodiscard]] const void* checked(const std::type_info& wanted) const;

  void* object_;
  const std::type_info* type_;
  void (*destroy_)(void*);
};

}  // namespace tway
