// Compiles only while every declaration of release 0.1.0 can be used as it was then.
#include <type_traits>

#include <horo/horo.hpp>

template <class T>
T an();

#define PASTE(a, b) a##b
#define UNIQUE(line) PASTE(Heir, line)

#define GIVES(expression, ...) \
  static_assert(std::is_same_v<std::decay_t<decltype(expression)>, std::decay_t<__VA_ARGS__>>)
#define INHERITS(Base, member)     \
  struct UNIQUE(__LINE__) : Base { \
    using Base::member;            \
  }
// A new pure virtual function would leave a subclass that was written for the release abstract.
#define IS_COMPLETE(Subclass) static_assert(!std::is_abstract_v<Subclass>)

using namespace horo;

#include "declarations.inc"
