#include "common/deck/deck.hpp"

#include <algorithm>

#include "common/base/text.hpp"
#include "common/deck/yaml.hpp"

namespace ridgepoint::deck {
namespace {

/// The names that the schema allows directly below `pattern`.
std::vector<std::string> names_below(const Schema& schema, const std::string& pattern) {
  const std::string prefix = pattern.empty() ? "" : pattern + ".";
  std::vector<std::string> names;
  for (const Key& key : schema) {
    if (!key.path.starts_with(prefix)) continue;
    const auto end = key.path.find_first_of(".[", prefix.size());
    std::string name = key.path.substr(prefix.size(), end - prefix.size());
    if (std::ranges::find(names, name) == names.end()) names.push_back(std::move(name));
  }
  return names;
}

Error unknown_key(const Node& node, std::span<const std::string> siblings, const Schema& schema) {
  if (const auto colon = node.name.find(':'); colon != std::string::npos) {
    return node.error("unknown key; YAML needs a space after the colon: '{}: {}'",
                      node.name.substr(0, colon), node.name.substr(colon + 1));
  }
  if (!node.given() && parse_number(node.name)) {
    return node.error("unknown key; write numbers with a decimal point and without commas");
  }
  const auto elsewhere = std::ranges::find_if(
      schema, [&](const Key& key) { return key.path.ends_with("." + node.name); });
  if (elsewhere != schema.end()) {
    return node.error("unknown key here; did you mean '{}'?", elsewhere->path);
  }
  return node.error("unknown key; {}", suggest(node.name, siblings));
}

/// The child of that name, which is added if there is none.
Node& child_of(Node& map, const std::string& name) {
  const auto found = std::ranges::find(map.children, name, &Node::name);
  if (found != map.children.end()) return *found;
  Node child = map[name];
  map.kind = Node::Kind::map;
  return map.children.emplace_back(std::move(child));
}

void replace(Node& node, const std::string& yaml, const std::shared_ptr<const Origin>& origin) {
  Node value = parse_yaml(yaml, origin, node.path);
  value.name = node.name;
  node = std::move(value);
}

void add_defaults(Node& map, const std::string& pattern, const Schema& schema) {
  for (const std::string& name : names_below(schema, pattern)) {
    if (name == "*" || map.has(name)) continue;
    const auto key = std::ranges::find(schema, child_path(pattern, name), &Key::path);
    if (key == schema.end()) {
      child_of(map, name).kind = Node::Kind::map;
    } else if (!key->fallback.empty()) {
      replace(child_of(map, name), key->fallback, map.origin);
    }
  }
}

/// `pattern` is the node's path as the schema writes it.
void conform(Node& node, const std::string& pattern, const Schema& schema) {
  if (node.is_list()) {
    for (Node& item : node.children) conform(item, pattern + "[]", schema);
  }
  const auto names = names_below(schema, pattern);
  if (!node.is_map() || names.empty() || names.front() == "*") return;
  for (const Node& child : node.children) {
    if (std::ranges::find(names, child.name) == names.end())
      throw unknown_key(child, names, schema);
  }
  add_defaults(node, pattern, schema);
  for (Node& child : node.children) conform(child, child_path(pattern, child.name), schema);
}

/// One step down a --set path: a key of a map, or the number of an item of a list.
Node& descend(Node& node, const std::string& step, const std::shared_ptr<const Origin>& origin) {
  if (node.is_list()) {
    const Node index{
        .kind = Node::Kind::scalar, .path = node.path, .scalar = step, .origin = origin};
    if (node.children.empty())
      throw index.error(
          "the list is empty, so it has no item to replace; give the whole list with --set");
    return node.children[index.integer(0, std::ssize(node.children) - 1)];
  }
  if (node.kind == Node::Kind::scalar) replace(node, "{}", origin);
  const bool fresh = !node.has(step);
  Node& child = child_of(node, step);
  if (fresh) replace(child, "", origin);
  return child;
}

/// Removes the keys of `map` that the key with this pattern displaces. The deck's `unit` goes with
/// the value that it describes.
void remove_displaced(Node& map, const std::string& pattern, const Schema& schema) {
  const auto key = std::ranges::find(schema, pattern, &Key::path);
  if (key == schema.end()) return;
  const auto removed = std::erase_if(map.children, [&](const Node& child) {
    return std::ranges::count(key->displaces, child.name) > 0;
  });
  std::erase_if(map.children, [&](const Node& child) {
    return removed > 0 && child.name == "unit" && child.origin->name != "--set";
  });
}

void apply_setting(Node& root, const std::string& setting, const Schema& schema) {
  const auto equals = setting.find('=');
  const auto steps = path_steps(std::string(trim(setting.substr(0, equals))));
  if (equals == std::string::npos || std::ssize(steps) > deepest_nesting ||
      std::ranges::any_of(steps, &std::string::empty)) {
    throw bad_input("--set {}: expected KEY=VALUE, such as time.steps=10", setting);
  }
  const auto origin = std::make_shared<const Origin>(Origin{"--set", {}});
  const std::string value = setting.substr(equals + 1);
  const bool removes_key = !parse_yaml(value, origin, join(steps, ".")).given();
  Node* node = &root;
  std::string pattern;
  for (const std::string& step : steps) {
    if (node->is_list()) {
      pattern += "[]";
    } else {
      const bool takes_any_name = names_below(schema, pattern) == std::vector<std::string>{"*"};
      pattern = child_path(pattern, takes_any_name ? "*" : step);
      if (!removes_key) remove_displaced(*node, pattern, schema);
    }
    node = &descend(*node, step, origin);
  }
  replace(*node, value, origin);
}

/// Indents `text`, and breaks it at spaces so that it fits a 100-column terminal.
std::string indented_paragraph(const std::string& text) {
  constexpr std::size_t width = 92;
  std::string lines;
  std::string line;
  for (const std::string& word : split(text, ' ')) {
    if (!line.empty() && line.size() + 1 + word.size() > width) {
      lines += fmt::format("    {}\n", line);
      line.clear();
    }
    if (!line.empty()) line += ' ';
    line += word;
  }
  return lines + fmt::format("    {}\n", line);
}

}  // namespace

Schema joined(std::initializer_list<Schema> parts) {
  Schema keys;
  for (const Schema& part : parts) keys.insert(keys.end(), part.begin(), part.end());
  return keys;
}

Node load(const std::string& text, const std::filesystem::path& file,
          std::span<const std::string> settings, const Schema& schema) {
  Node root =
      parse_yaml(text, std::make_shared<const Origin>(Origin{file.string(), file.parent_path()}));
  if (!root.given()) throw root.error("the deck is empty; --help-deck lists the keys");
  if (!root.is_map()) throw root.mismatch("a deck of 'key: value' lines");
  for (const std::string& setting : settings) apply_setting(root, setting, schema);

  // A deck for another program would otherwise be reported as a stray key.
  const auto app = std::ranges::find(schema, "app", &Key::path);
  if (app != schema.end() && root.has("app") && lower_case(root["app"].text()) != app->fallback) {
    throw root["app"].error("this deck is for {}, not {}", root["app"].text(), app->fallback);
  }
  conform(root, "", schema);
  return root;
}

std::string describe(const Schema& schema) {
  std::string text;
  for (const Key& key : schema) {
    text += key.path;
    if (!key.unit.empty()) text += fmt::format("  [{}]", key.unit);
    if (!key.fallback.empty()) text += fmt::format("  (default: {})", key.fallback);
    text += "\n" + indented_paragraph(key.help);
  }
  return text;
}

}  // namespace ridgepoint::deck
