#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace horo {

using Tokens = std::vector<std::string>;

/// The words and signs of UTF-8 text, without case or compatibility forms (Unicode's NFKC_Casefold). A word
/// is a run of letters, digits and combining marks. Any other visible character is a token by itself, and so
/// is each one of a script that is written without spaces, such as Chinese or Thai.
Tokens tokenise(const std::string& text);

/// For each token, the pair that ends in it, as "first second". The first token's pair is " token".
Tokens token_pairs(const Tokens& tokens);

/// The runs of 3 to 5 characters in "<token>", as in fastText (Bojanowski et al. 2017). A token of more than
/// 40 characters, such as a hash, has none.
Tokens subwords(const std::string& token);

}  // namespace horo
