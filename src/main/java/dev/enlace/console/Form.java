package dev.enlace.console;

import dev.enlace.link.LinkView;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import dev.enlace.settings.SettingFields;
import dev.enlace.web.Servlets;
import jakarta.servlet.http.HttpServletResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What someone typed into a form and what was wrong with it, to be shown again. Fields have the
 * API's names.
 */
public record Form(Map<String, String> values, Problem.@Nullable Body problem) {
  static final Form EMPTY = new Form(Map.of(), null);

  Form(Map<String, String> values) {
    this(values, null);
  }

  /** The form of a link's settings, as they are. */
  static Form of(LinkView link) {
    var values = new HashMap<String, String>();
    SettingFields.of(link.settings()).forEach((name, value) -> values.put(name, shown(value)));
    values.put("version", Integer.toString(link.version()));
    return new Form(values);
  }

  private static String shown(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(String::valueOf).collect(Collectors.joining(", "));
    }
    return value == null || value.equals(false) ? "" : value.toString();
  }

  /** The settings whose fields differ from another form's. */
  Set<String> changedFrom(Form other) {
    return SettingFields.TYPES.keySet().stream()
        .filter(name -> !value(name).equals(other.value(name)))
        .collect(Collectors.toSet());
  }

  /** Whether any setting beside the destination has been given. */
  public boolean hasOptions() {
    return changedFrom(EMPTY).stream().anyMatch(name -> !name.equals("long_url"));
  }

  /** The form again, to be shown with a fault that its user can fix. Others are thrown on. */
  Form refused(Problem refusal, HttpServletResponse response) {
    if (refusal.code() == ErrorCode.FORBIDDEN || refusal.code() == ErrorCode.NOT_FOUND) {
      throw refusal;
    }
    Servlets.writeHead(refusal, response);
    return new Form(values, refusal.body());
  }

  public String value(String field) {
    return values.getOrDefault(field, "");
  }

  public boolean flag(String field) {
    return !value(field).isEmpty();
  }

  /** The field's fault, under the label that the page gives the field. */
  public @Nullable String error(String field, String label) {
    return problem == null || !field.equals(problem.field())
        ? null
        : label + problem.detail().substring(field.length());
  }

  /** A fault that belongs to none of the fields. */
  public @Nullable String otherError() {
    return problem == null || (problem.field() != null && values.containsKey(problem.field()))
        ? null
        : problem.detail();
  }

  public boolean hasAny(List<String> fields) {
    return fields.stream().anyMatch(this::flag);
  }

  @Nullable String text(String field) {
    return value(field).isBlank() ? null : value(field).strip();
  }
}
