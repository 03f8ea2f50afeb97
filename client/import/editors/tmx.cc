#include "client/import/editors/tmx.h"

#include <algorithm>
#include <array>
#include <map>
#include <pugixml.hpp>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "client/import/base/json.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {
namespace {

// Where JSON keeps an element that XML repeats, and the "type" that it gives it.
struct ListedElement {
  absl::string_view parent;
  absl::string_view element;
  absl::string_view list;
  absl::string_view type;
};

constexpr std::array<ListedElement, 9> kListedElements = {{
    {"map", "tileset", "tilesets", ""},
    {"map", "layer", "layers", "tilelayer"},
    {"map", "objectgroup", "layers", "objectgroup"},
    {"map", "group", "layers", "group"},
    {"group", "layer", "layers", "tilelayer"},
    {"group", "objectgroup", "layers", "objectgroup"},
    {"group", "group", "layers", "group"},
    {"tileset", "tile", "tiles", ""},
    {"objectgroup", "object", "objects", ""},
}};

// The elements that become a member of the same name. All others are skipped.
constexpr std::array<absl::string_view, 9> kMemberElements = {
    "tileset", "object",  "objectgroup", "tileoffset", "image",
    "text",    "ellipse", "capsule",     "point"};

class XmlConverter {
 public:
  XmlConverter(absl::string_view text, Budget& budget) : text_(text), budget_(budget) {}

  absl::StatusOr<Node> Convert(pugi::xml_node root) {
    Node node = Element(root, root.name(), 1);
    if (!fields_.ok()) return fields_.status();
    return node;
  }

  // Offsets must not go back.
  int LineAt(ptrdiff_t offset) {
    const auto end = std::clamp<ptrdiff_t>(offset, counted_, std::ssize(text_));
    line_ += static_cast<int>(std::count(text_.begin() + counted_, text_.begin() + end, '\n'));
    counted_ = end;
    return line_;
  }

 private:
  Node Make(Node::Kind kind, absl::string_view key, absl::string_view text = "") const {
    return {kind, line_, std::string{key}, std::string{text}};
  }

  void AddAttributes(pugi::xml_node element, Node& node) const {
    for (const pugi::xml_attribute attribute : element.attributes()) {
      node.children.push_back(Make(Node::Kind::kString, attribute.name(), attribute.value()));
    }
  }

  Node Start(pugi::xml_node element, absl::string_view type = "") {
    LineAt(element.offset_debug());
    Node node = Make(Node::Kind::kObject, element.name());
    if (!type.empty()) node.children.push_back(Make(Node::Kind::kString, "type", type));
    AddAttributes(element, node);
    return node;
  }

  Node Element(pugi::xml_node element, absl::string_view type, int depth) {
    Node node = Start(element, type);
    fields_.Update(node, budget_.CheckDepth(depth));
    // Beside its share of the parser's tree, it becomes nodes and then a layer or an object.
    fields_.Update(node, budget_.TakeElements(3));
    std::map<absl::string_view, std::vector<Node>> lists;
    for (const pugi::xml_node child : element.children()) {
      if (!fields_.ok()) break;
      const auto* listed = std::find_if(
          kListedElements.begin(), kListedElements.end(), [&](const ListedElement& candidate) {
            return candidate.parent == node.key && candidate.element == child.name();
          });
      if (listed == kListedElements.end()) {
        AddMember(child, depth + 1, node);
      } else {
        lists[listed->list].push_back(Element(child, listed->type, depth + 1));
      }
    }
    for (auto& [name, items] : lists) {
      node.children.emplace_back(Make(Node::Kind::kArray, name)).children = std::move(items);
    }
    return node;
  }

  void AddMember(pugi::xml_node child, int depth, Node& parent) {
    const absl::string_view name = child.name();
    if (name == "properties") {
      parent.children.push_back(Properties(child, depth));
    } else if (name == "data" && parent.key == "layer") {
      AddLayerData(child, parent);
    } else if (name == "polygon" || name == "polyline") {
      parent.children.push_back(Points(child));
    } else if (std::count(kMemberElements.begin(), kMemberElements.end(), name) != 0) {
      parent.children.push_back(Element(child, "", depth));
    }
  }

  Node Properties(pugi::xml_node element, int depth) {
    Node list = Make(Node::Kind::kArray, "properties");
    fields_.Update(list, budget_.CheckDepth(depth));
    for (const pugi::xml_node child : element.children("property")) {
      if (!fields_.ok()) break;
      Node& property = list.children.emplace_back(Start(child));
      if (const pugi::xml_node members = child.child("properties")) {
        property.children.push_back(Properties(members, depth + 2));
      } else if (child.child("item")) {
        Node items = Make(Node::Kind::kArray, "value");
        for (const pugi::xml_node item : child.children("item"))
          items.children.push_back(Start(item));
        property.children.push_back(std::move(items));
      } else if (!child.attribute("value")) {
        property.children.push_back(Make(Node::Kind::kString, "value", child.text().get()));
      }
    }
    return list;
  }

  void AddLayerData(pugi::xml_node data, Node& layer) {
    LineAt(data.offset_debug());
    AddAttributes(data, layer);
    if (!data.child("chunk")) {
      layer.children.push_back(Cells(data));
      return;
    }
    Node chunks = Make(Node::Kind::kArray, "chunks");
    for (const pugi::xml_node chunk : data.children("chunk")) {
      chunks.children.emplace_back(Start(chunk)).children.push_back(Cells(chunk));
    }
    layer.children.push_back(std::move(chunks));
  }

  Node Cells(pugi::xml_node holder) {
    Node data = Make(Node::Kind::kString, "data");
    for (const pugi::xml_node child : holder.children()) {
      data.text += child.value();
      if (absl::string_view(child.name()) != "tile") continue;
      data.kind = Node::Kind::kArray;
      LineAt(child.offset_debug());
      const Node gid = Make(Node::Kind::kString, "", child.attribute("gid").as_string("0"));
      data.cells.push_back(fields_.AsInteger(gid, "a tile's gid", INT32_MIN, UINT32_MAX));
    }
    return data;
  }

  Node Points(pugi::xml_node element) {
    LineAt(element.offset_debug());
    Node list = Make(Node::Kind::kArray, element.name());
    for (const absl::string_view pair : absl::StrSplit(
             element.attribute("points").value(), absl::ByAnyChar(" \t\n"), absl::SkipEmpty())) {
      fields_.Update(list, budget_.TakeElements(3));
      if (!fields_.ok()) break;
      const std::pair<absl::string_view, absl::string_view> xy =
          absl::StrSplit(pair, absl::MaxSplits(',', 1));
      list.children.emplace_back(Make(Node::Kind::kObject, "")).children = {
          Make(Node::Kind::kString, "x", xy.first), Make(Node::Kind::kString, "y", xy.second)};
    }
    return list;
  }

  absl::string_view text_;
  Budget& budget_;
  Fields fields_;
  ptrdiff_t counted_ = 0;
  int line_ = 1;
};

}  // namespace

absl::StatusOr<Node> ParseTiledDocument(absl::string_view text, Budget& budget) {
  if (!absl::StartsWith(Trim(text), "<")) return ParseJson(text, budget);
  // The parser builds its whole tree at once, so its elements and attributes are counted first.
  GRIDWEND_RETURN_IF_ERROR(budget.TakeElements(std::count(text.begin(), text.end(), '<') +
                                               std::count(text.begin(), text.end(), '=')));
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  XmlConverter converter(text, budget);
  if (parsed.status == pugi::status_out_of_memory) return OutOfMemory();
  if (!parsed) {
    const bool at_end = Trim(text.substr(std::min<size_t>(parsed.offset + 1, text.size()))).empty();
    return Invalid("line ", converter.LineAt(parsed.offset), ": this is not valid XML: ",
                   at_end ? "the file is truncated" : parsed.description());
  }
  return converter.Convert(document.document_element());
}

}  // namespace gridwend::importer
