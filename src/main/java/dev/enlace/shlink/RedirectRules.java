package dev.enlace.shlink;

import dev.enlace.account.Actor;
import dev.enlace.link.LinkEditor;
import dev.enlace.link.LinkPatch;
import dev.enlace.link.LinkView;
import dev.enlace.problem.Problem;
import dev.enlace.routing.Rule;
import dev.enlace.routing.ShlinkConditions;
import dev.enlace.settings.SettingFields;
import dev.enlace.settings.SettingsInput;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** A link's rules in Shlink's shape. */
@Component
class RedirectRules {
  private final LinkEditor editor;

  RedirectRules(LinkEditor editor) {
    this.editor = editor;
  }

  static Map<String, Object> json(LinkView link) {
    var all = new ArrayList<Map<String, Object>>();
    for (Rule rule : link.settings().rules()) {
      List<List<ShlinkConditions.Condition>> alternatives = ShlinkConditions.write(rule.when());
      if (alternatives == null) {
        throw ShlinkProblem.unsupported(
            "The rule "
                + Problem.quote(rule.name())
                + " cannot be shown in Shlink's terms: it tells phones from tablets, or lists too"
                + " many values. Edit it in Enlace's console.");
      }
      alternatives.forEach(
          conditions ->
              all.add(
                  Map.of(
                      "longUrl",
                      rule.longUrl(),
                      "priority",
                      all.size() + 1,
                      "conditions",
                      conditions.stream().map(RedirectRules::json).toList())));
    }
    return Map.of("defaultLongUrl", link.settings().longUrl(), "redirectRules", all);
  }

  private static Map<String, @Nullable String> json(ShlinkConditions.Condition condition) {
    var json = new LinkedHashMap<String, @Nullable String>();
    json.put("type", condition.type());
    json.put("matchKey", condition.key());
    json.put("matchValue", condition.value());
    return json;
  }

  /** Replaces them all, in the order given. */
  Map<String, Object> set(Actor actor, LinkView link, Body body) {
    var rules = new ArrayList<Rule>();
    for (JsonNode given : body.list("redirectRules")) {
      Map<String, Object> fields =
          Map.of(
              "when",
              ShlinkConditions.read(given.path("conditions")),
              "long_url",
              given.path("longUrl").asString(""));
      Rule rule = SettingFields.from(Map.of("rules", List.of(fields))).rules().get(0);
      rules.add(withItsName(rule, link.settings().rules(), rules));
    }
    return json(
        editor.patch(
            actor,
            link.key(),
            version -> true,
            LinkPatch.NONE.with(SettingsInput.NONE.with("rules", rules))));
  }

  /**
   * Shlink's rules have no names, and analytics count by them. So a rule that has not changed keeps
   * the one that it was given.
   */
  private static Rule withItsName(Rule rule, List<Rule> stored, List<Rule> earlier) {
    return stored.stream()
        .filter(
            old ->
                old.when().equals(rule.when())
                    && old.longUrl().equals(rule.longUrl())
                    && !old.name().matches("rule \\d+")
                    && !earlier.contains(old))
        .findFirst()
        .orElse(rule);
  }
}
