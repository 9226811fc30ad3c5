#include <iostream>

#include <horo/experiments/cli/asked_names.hpp>
#include <horo/experiments/session/questions.hpp>
#include <horo/framework/io/text/columns.hpp>

namespace horo::cli {

namespace {

void require_names_to_suit(const Arguments& arguments, Index wanted) {
  const std::string& question = arguments.question;
  const Index given = std::ssize(arguments.names);
  if (!arguments.file.empty() && (given > 0 || question == "pseudotime"))
    throw InputError("query {}: received --file, expected {}", question,
                     given > 0 ? "it or names, and not both" : "one root");
  const bool may_have_none = !arguments.file.empty() || is_one_of(question, {"missing", "doubtful"});
  if (given == wanted || (given == 0 && may_have_none) || (given > 0 && question == "pseudotime")) return;
  throw InputError("query {}: received {}, expected {}; quote a name that holds spaces", question,
                   counted(given, "name"), wanted);
}

Embedding points_in_file(const Arguments& arguments) {
  Embedding embedding = read_word2vec(arguments.subject);
  try {
    if (!arguments.flat) embedding.values = poincare()->from_ambient(embedding.values);
  } catch (const InputError& error) {
    throw InputError("{}: {}; --flat reads ordinary vectors", arguments.subject, error.what());
  }
  return embedding;
}

}  // namespace

ExitStatus query(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  Question question{arguments.question, {}, arguments.count, arguments.node_type, !arguments.file.empty()};
  const Index width = question.is_about_pair() ? 2 : 1;
  require_names_to_suit(arguments, width);
  if (question.kind == "pseudotime") return pseudotime(call);
  const bool is_run = std::filesystem::is_directory(arguments.subject);
  if (is_run && arguments.flat)
    throw InputError("--flat: received the run {}, expected a word2vec file, since a run knows its geometry",
                     arguments.subject);
  const std::optional<Session> session = is_run ? std::optional(load_session(call)) : std::nullopt;
  const Questions questions =
      session ? Questions(*session, arguments.subject, call.terminal.log())
              : Questions(points_in_file(arguments), arguments.subject, call.terminal.log());
  if (!arguments.names.empty() || !arguments.file.empty())
    question.names = asked_names(call, questions.points(), width);
  const Frame answer = questions.answer(question);
  question.is_about_links() ? write_frame(std::cout, answer) : write_frame_rows(std::cout, answer);
  return success;
}

}  // namespace horo::cli
