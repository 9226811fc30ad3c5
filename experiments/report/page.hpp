#pragma once

#include <map>

#include <horo/experiments/report/markup.hpp>
#include <horo/experiments/runs/manifest.hpp>
#include <horo/framework/io/files.hpp>
#include <horo/models/picture.hpp>

namespace horo {

/// A self-contained HTML page, built from the top down.
class Page {
 public:
  explicit Page(std::string title) : title_(std::move(title)) {}

  void heading(const std::string& text);
  /// `style` is a class of page.css: "lead", "alert" or none.
  void paragraph(const std::string& text, const char* style = "");
  /// The first row is the header.
  void table(const TextRows& rows);
  /// Preformatted text in a collapsed section.
  void folded(const std::string& summary, const std::string& text);
  /// Pictures flow side by side. A scatter becomes interactive.
  void picture(const Picture& picture);
  /// The contents of an SVG file from elsewhere. It is embedded as an image, so it cannot run scripts.
  void foreign_image(const std::string& title, const std::string& svg);

  std::string html() const;
  /// Writes the page, and each drawing as NAME.svg in `plots`.
  void save(const Path& file, const Path& plots, Manifest& manifest) const;

 private:
  std::string title_;
  Markup body_;
  std::map<std::string, Markup> plots_;
};

}  // namespace horo
