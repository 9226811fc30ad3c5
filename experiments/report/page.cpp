#include <sstream>

#include <horo/experiments/report/chart_svg.hpp>
#include <horo/experiments/report/gallery_svg.hpp>
#include <horo/experiments/report/page.hpp>
#include <horo/experiments/report/plane_svg.hpp>
#include <horo/experiments/settings/shared_files.hpp>

namespace horo {
namespace {

Markup table_markup(const TextRows& rows) {
  Markup lines;
  for (const auto& row : rows) {
    Markup cells;
    for (const std::string& cell : row)
      cells += markup(&row == &rows.front() ? "<th>{}</th>" : "<td>{}</td>", cell);
    lines += markup("<tr>{}</tr>\n", cells);
  }
  return markup("<div class=\"table\"><table>\n{}</table></div>\n", lines);
}

std::string asset(const char* name) { return read_file(shared_files() / "assets" / name); }

// The modules become one, since a page that is opened as a file cannot import others.
Markup viewer_script() {
  std::istringstream modules(asset("isometry.js") + asset("drawing.js") + asset("viewer.js"));
  std::string script;
  for (std::string line; std::getline(modules, line);) {
    if (!line.starts_with("import ")) script += line + "\n";
  }
  return Markup::trusted(std::move(script));
}

}  // namespace

void Page::heading(const std::string& text) { body_ += markup("<h2>{}</h2>\n", text); }

void Page::paragraph(const std::string& text, const char* style) {
  body_ += markup("<p class=\"{}\">{}</p>\n", style, text);
}

void Page::table(const TextRows& rows) { body_ += table_markup(rows); }

void Page::folded(const std::string& summary, const std::string& text) {
  body_ += markup("<details><summary>{}</summary><pre>{}</pre></details>\n", summary, text);
}

void Page::picture(const Picture& picture) {
  std::string caption = picture.caption;
  const char* style = "chart";
  Markup content;
  if (const auto* scatter = std::get_if<Scatter>(&picture.content)) {
    Plane plane(*scatter);
    plane.add_colourings(scatter->attributes);
    plots_[picture.name] = plane_svg(plane, picture.title);
    content = markup("{}<script type=\"application/json\">{}</script>", plots_[picture.name], plane.json());
    if (scatter->is_small) content = plots_[picture.name];
    if (!scatter->is_small) caption = plane.caption + " " + caption;
    style = scatter->is_small ? "small" : "plane";
  } else if (const auto* chart = std::get_if<Chart>(&picture.content)) {
    content = plots_[picture.name] = chart_svg(*chart, picture.title);
  } else if (const auto* gallery = std::get_if<Gallery>(&picture.content)) {
    content = plots_[picture.name] = gallery_svg(*gallery, picture.title);
    caption += gallery_caption(*gallery);
    style = "half";
  } else {
    content = table_markup(std::get<TextRows>(picture.content));
    style = "wide";
  }
  body_ += markup("<figure class=\"{}\" id=\"{}\"><h3>{}</h3>\n{}<figcaption>{}</figcaption></figure>\n",
                  style, picture.name, picture.title, content, caption);
}

void Page::foreign_image(const std::string& title, const std::string& svg) {
  body_ += markup("<figure class=\"half\"><h3>{0}</h3><img alt=\"{0}\" src=\"{1}\"></figure>\n", title,
                  data_url("image/svg+xml", svg));
}

std::string Page::html() const {
  return markup(asset("page.html").c_str(), title_, Markup::trusted(asset("page.css")), body_,
                viewer_script())
      .html();
}

void Page::save(const Path& file, const Path& plots, Manifest& manifest) const {
  std::vector<Path> files{file};
  for (const auto& [name, svg] : plots_) files.push_back(plots / (name + ".svg"));
  manifest.claim(files);
  std::filesystem::create_directories(plots);
  for (const auto& [name, svg] : plots_) write_file(plots / (name + ".svg"), svg.html());
  write_file(file, html());
}

}  // namespace horo
