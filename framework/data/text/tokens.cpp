#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include <utf8proc.h>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/text/tokens.hpp>

namespace horo {
namespace {

enum class CharacterKind : std::uint8_t { space, letter, mark, alone };

// Thai and Lao; Myanmar; Khmer; kana; and the blocks of Han.
bool is_written_without_spaces(utf8proc_int32_t code) {
  constexpr std::array<std::pair<int, int>, 7> blocks{{{0x0E00, 0x0EFF},
                                                       {0x1000, 0x109F},
                                                       {0x1780, 0x17FF},
                                                       {0x3040, 0x30FF},
                                                       {0x3400, 0x9FFF},
                                                       {0xF900, 0xFAFF},
                                                       {0x20000, 0x323AF}}};
  return std::ranges::any_of(
      blocks, [code](const auto& block) { return code >= block.first && code <= block.second; });
}

CharacterKind kind_of_character(utf8proc_int32_t code) {
  const std::string_view category = utf8proc_category_string(code);
  if (category[0] == 'Z' || category == "Cc") return CharacterKind::space;
  if (category[0] == 'M') return CharacterKind::mark;
  return (category[0] == 'L' || category[0] == 'N') && !is_written_without_spaces(code)
             ? CharacterKind::letter
             : CharacterKind::alone;
}

}  // namespace

Tokens tokenise(const std::string& text) {
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> folded(
      utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
  if (!folded || text.find('\0') != std::string::npos)
    throw InputError("received bytes that are not text, expected UTF-8");
  Tokens tokens;
  CharacterKind before = CharacterKind::space;
  for (const utf8proc_uint8_t* at = folded.get(); *at != 0;) {
    utf8proc_int32_t code = 0;
    const std::string_view character(reinterpret_cast<const char*>(at), utf8proc_iterate(at, -1, &code));
    at += character.size();
    const CharacterKind kind = kind_of_character(code);
    const bool continues = kind == CharacterKind::mark ? before != CharacterKind::space
                                                       : kind == CharacterKind::letter && before == kind;
    if (continues) {
      tokens.back() += character;
      continue;
    }
    if (kind != CharacterKind::space) tokens.emplace_back(character);
    before = kind;
  }
  return tokens;
}

Tokens token_pairs(const Tokens& tokens) {
  Tokens pairs;
  for (std::size_t i = 0; i < tokens.size(); ++i)
    pairs.push_back((i == 0 ? "" : tokens[i - 1]) + " " + tokens[i]);
  return pairs;
}

Tokens subwords(const std::string& token) {
  constexpr std::size_t longest_token = 40;

  const std::string marked = "<" + token + ">";
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i <= marked.size(); ++i) {
    if (!continues_character(marked[i])) starts.push_back(i);
  }
  if (starts.size() > longest_token + 3) return {};
  Tokens found;
  for (std::size_t length = 3; length <= 5; ++length) {
    for (std::size_t i = 0; i + length < starts.size(); ++i)
      found.push_back(marked.substr(starts[i], starts[i + length] - starts[i]));
  }
  return found;
}

}  // namespace horo
