#include "client/import/base/json.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "absl/strings/match.h"

namespace gridwend::importer {
namespace {

struct JsonPosition {
  // Of the last character read that was not white space.
  int line = 1;
  int next_line = 1;
  const char* next = nullptr;
};

// The parser's events carry no position, so its input keeps one.
class LineCountingIterator {
 public:
  // NOLINTBEGIN(readability-identifier-naming): the standard's names.
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;
  // NOLINTEND(readability-identifier-naming)

  LineCountingIterator(const char* next, JsonPosition& position)
      : next_(next), position_(&position) {}

  const char& operator*() const { return *next_; }
  LineCountingIterator& operator++() {
    if (*next_ == '\n') ++position_->next_line;
    if (static_cast<unsigned char>(*next_) > ' ') position_->line = position_->next_line;
    position_->next = ++next_;
    return *this;
  }
  bool operator==(const LineCountingIterator& other) const { return next_ == other.next_; }

 private:
  const char* next_;
  JsonPosition* position_;
};

class NodeBuilder : public nlohmann::json_sax<nlohmann::json> {
 public:
  NodeBuilder(const JsonPosition& position, Budget& budget, const ItemTaker* take)
      : position_(position), budget_(budget), take_(take) {}

  bool null() override { return Add(Node::Kind::kNull, ""); }
  bool boolean(bool value) override { return Add(Node::Kind::kBool, value ? "true" : "false"); }
  bool number_integer(int64_t value) override {
    // Some writers save a flipped tile as a signed number.
    if (value >= std::numeric_limits<int32_t>::min() && InCells()) return AddCell(value);
    return Add(Node::Kind::kNumber, std::to_string(value));
  }
  bool number_unsigned(uint64_t value) override {
    if (value <= std::numeric_limits<uint32_t>::max() && InCells()) {
      return AddCell(static_cast<int64_t>(value));
    }
    return Add(Node::Kind::kNumber, std::to_string(value));
  }
  bool number_float(double value, const std::string& text) override {
    if (value >= 0 && value <= UINT32_MAX && value == std::floor(value) && InCells()) {
      return AddCell(static_cast<int64_t>(value));
    }
    std::string plain = text;  // The parser writes the locale's decimal mark.
    std::replace(plain.begin(), plain.end(), ',', '.');
    return Add(Node::Kind::kNumber, std::move(plain));
  }
  bool string(std::string& text) override { return Add(Node::Kind::kString, std::move(text)); }
  bool binary(binary_t& /*bytes*/) override { return null(); }
  bool key(std::string& name) override {
    key_ = std::move(name);
    return true;
  }
  bool start_object(size_t /*size*/) override { return Open(Node::Kind::kObject); }
  bool start_array(size_t /*size*/) override { return Open(Node::Kind::kArray); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool parse_error(size_t /*offset*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    // Leaves out the library's prefix, and the text last read, which can be a whole layer, or part
    // of a linked file that is none of the reader's business.
    absl::string_view cause = error.what();
    cause.remove_prefix(cause.find("] ") + 2);
    if (const size_t dash = cause.find(" - "); dash != absl::string_view::npos) {
      cause.remove_prefix(dash + 3);
    }
    cause = cause.substr(0, cause.find("; last read")).substr(0, 200);
    if (cause == "invalid literal")
      cause = "a bare word, such as NaN or a name without double quotes";
    if (absl::StartsWith(cause, "unexpected '}'; expected string") ||
        absl::StartsWith(cause, "unexpected ']'; expected '['")) {
      cause = "a comma or a colon has nothing after it";
    }
    if (absl::StartsWith(cause, "number overflow")) cause = "a number is too large";
    if (absl::StartsWith(cause, "unexpected end of input")) cause = "the file is truncated";
    return Check(Invalid("this is not valid JSON: ", Printable(cause)));
  }

  absl::StatusOr<Node> Finish() && {
    if (!status_.ok()) return status_;
    return std::move(root_);
  }

 private:
  bool Check(const absl::Status& status) {
    if (!status.ok()) status_ = At(absl::StrCat("line ", position_.line), status);
    return status.ok();
  }

  bool InCells() const { return in_cells_ && open_.back()->children.empty(); }

  bool AddCell(int64_t value) {
    open_.back()->cells.push_back(static_cast<uint32_t>(value));
    return true;
  }

  Node& Last() { return open_.empty() ? root_ : open_.back()->children.back(); }

  bool Add(Node::Kind kind, std::string text) {
    if (skipped_depth_ > 0) return true;
    if (!open_.empty()) open_.back()->children.emplace_back();
    Last() = {kind, position_.line, std::exchange(key_, {}), std::move(text)};
    ++held_;
    if (!Check(budget_.TakeElements(1))) return false;
    return kind == Node::Kind::kArray || kind == Node::Kind::kObject || HandOver();
  }

  // Follows each whole value. An item that is taken counts as one element, whatever it held.
  bool HandOver() {
    if (take_ == nullptr || open_.size() > 2) return true;
    const int64_t held = std::exchange(held_, 0);
    if (open_.size() < 2 || open_[1]->kind != Node::Kind::kArray) return true;
    (*take_)(*open_[1], Last());
    open_[1]->children.pop_back();
    return Check(budget_.TakeElements(1 - held));
  }

  bool Open(Node::Kind kind) {
    if (skipped_depth_ > 0) return Check(budget_.CheckDepth(++skipped_depth_));
    if (!Add(kind, "")) return false;
    Node& node = Last();
    if (kind == Node::Kind::kArray && node.key == "layerInstances") {
      node.unparsed = {position_.next - 1, 1};
      skipped_depth_ = 1;
      in_cells_ = false;
      return true;
    }
    in_cells_ = kind == Node::Kind::kArray && (node.key == "data" || node.key == "intGridCsv");
    open_.push_back(&node);
    return Check(budget_.CheckDepth(std::ssize(open_)));
  }

  bool Close() {
    if (skipped_depth_ > 0) {
      absl::string_view& source = Last().unparsed;
      source = {source.data(), static_cast<size_t>(position_.next - source.data())};
      key_.clear();
      --skipped_depth_;
      return true;
    }
    open_.back()->children.shrink_to_fit();
    open_.pop_back();
    in_cells_ = false;
    return HandOver();
  }

  const JsonPosition& position_;
  Budget& budget_;
  const ItemTaker* take_;
  // The nodes made since the last call of `take_`.
  int64_t held_ = 0;
  Node root_;
  std::vector<Node*> open_;
  std::string key_;
  bool in_cells_ = false;
  int skipped_depth_ = 0;
  absl::Status status_;
};

absl::StatusOr<Node> BuildNodes(absl::string_view text, Budget& budget, int first_line,
                                const ItemTaker* take) {
  JsonPosition position{first_line, first_line};
  NodeBuilder builder(position, budget, take);
  nlohmann::json::sax_parse(
      LineCountingIterator(text.begin(), position), LineCountingIterator(text.end(), position),
      &builder, nlohmann::json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
  return std::move(builder).Finish();
}

}  // namespace

absl::StatusOr<Node> ParseJson(absl::string_view text, Budget& budget, int first_line) {
  return BuildNodes(text, budget, first_line, nullptr);
}

absl::StatusOr<Node> ParseJsonLists(absl::string_view text, Budget& budget, const ItemTaker& take) {
  return BuildNodes(text, budget, 1, &take);
}

std::string JsonString(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace gridwend::importer
