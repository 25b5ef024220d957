package dev.enlace.console;

import dev.enlace.domain.DomainSettings;
import dev.enlace.link.LinkView;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import dev.enlace.settings.LinkSettings;
import dev.enlace.settings.SettingFields;
import dev.enlace.settings.SettingsInput;
import dev.enlace.web.Servlets;
import jakarta.servlet.http.HttpServletResponse;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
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
    var values = new LinkedHashMap<>(RoutingForm.fieldsOf(link.settings()));
    SettingFields.shown(link.settings().withRouting(List.of(), List.of()))
        .forEach((name, value) -> values.put(name, shown(value)));
    values.put("owner", shown(link.owner()));
    values.put("team", shown(link.team()));
    values.put("version", Integer.toString(link.version()));
    return new Form(values);
  }

  static Form of(DomainSettings settings) {
    var values = new HashMap<String, String>();
    settings
        .fields()
        .forEach(
            (name, value) -> {
              values.put(name, shown(value));
              values.put("was." + name, digest(value));
            });
    return new Form(values);
  }

  /**
   * The domain's settings that differ from what the form first showed, so that a stale tab undoes
   * no other change.
   */
  Set<String> changedIn(DomainSettings typed) {
    Map<String, @Nullable Object> fields = typed.fields();
    fields
        .entrySet()
        .removeIf(field -> digest(field.getValue()).equals(value("was." + field.getKey())));
    return fields.keySet();
  }

  private static String digest(@Nullable Object value) {
    return DigestUtils.sha256Hex(shown(value));
  }

  static String shown(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(String::valueOf).collect(Collectors.joining(", "));
    }
    return value == null || value.equals(false) ? "" : value.toString();
  }

  /**
   * The settings of a new link: those that Spring has bound, and the form's rules, split and
   * password.
   */
  SettingsInput created(LinkSettings bound) {
    return SettingsInput.all(RoutingForm.read(this, bound)).withPassword(password());
  }

  /**
   * As {@link #created}, for an edit. An untouched field stays as it is: a tag may hold a comma,
   * which would read as two tags.
   */
  SettingsInput changes(LinkSettings bound, LinkView link) {
    var changed = new HashSet<>(changedFrom(of(link)));
    if (flag(RoutingForm.PRESENT) && !RoutingForm.isUntouched(this, link.settings())) {
      changed.addAll(List.of("rules", "split"));
    }
    if (flag("password") && flag("remove_password")) {
      throw Problem.invalid(
          "password", "cannot be both set and removed. Empty it, or clear the box.");
    }
    if (flag("password") || flag("remove_password")) {
      changed.add(LinkSettings.SECRET);
    }
    return SettingsInput.of(RoutingForm.read(this, bound), changed).withPassword(password());
  }

  /** Spaces count in it. */
  private @Nullable String password() {
    return flag("password") ? value("password") : null;
  }

  /** The settings whose own fields differ from another form's. */
  private Set<String> changedFrom(Form other) {
    return SettingFields.TYPES.keySet().stream()
        .filter(name -> !value(name).equals(other.value(name)))
        .collect(Collectors.toSet());
  }

  /** Whether any setting beside the destination has been given. */
  public boolean hasOptions() {
    return flag("password")
        || flag("team")
        || !rows("rule").isEmpty()
        || !rows("variant").isEmpty()
        || changedFrom(EMPTY).stream().anyMatch(name -> !name.equals("long_url"));
  }

  /**
   * What the fields of each filled row of a kind begin with, such as {@code rule.0.}, in the form's
   * order.
   */
  public List<String> rows(String kind) {
    Pattern row = Pattern.compile(kind + "\\.\\d{1,9}\\.");
    return values.keySet().stream()
        .filter(field -> !value(field).isBlank())
        .map(row::matcher)
        .filter(Matcher::lookingAt)
        .map(Matcher::group)
        .distinct()
        .toList();
  }

  /** The form again, to be shown with a fault that its user can fix. Others are thrown on. */
  Form refused(Problem refusal, HttpServletResponse response) {
    if (refusal.body().field() == null
        && (refusal.code() == ErrorCode.FORBIDDEN || refusal.code() == ErrorCode.NOT_FOUND)) {
      throw refusal;
    }
    Servlets.writeHead(refusal, response);
    return new Form(values, refusal.body());
  }

  static Problem unknownButton() {
    return new Problem(
        ErrorCode.INVALID_REQUEST,
        "The form does not say which button was pressed. Reload the page.");
  }

  /** What a field holds, or null if the form lacks it or it holds what it did. */
  @Nullable String changed(String field, @Nullable String present) {
    return values.containsKey(field) && !value(field).equals(shown(present)) ? value(field) : null;
  }

  public String value(String field) {
    return values.getOrDefault(field, "");
  }

  public boolean flag(String field) {
    return !value(field).isEmpty();
  }

  /** The field's fault, under the label that the page gives the field. */
  public @Nullable String error(String field, String label) {
    return problem == null
            || problem.field() == null
            || !field.equals(RoutingForm.fieldFor(problem.field(), this))
        ? null
        : label + problem.detail().substring(problem.field().length());
  }

  /** A fault that belongs to none of the fields. */
  public @Nullable String otherError() {
    return problem == null
            || (problem.field() != null
                && (values.containsKey(problem.field())
                    || !RoutingForm.fieldFor(problem.field(), this).equals(problem.field())))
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
