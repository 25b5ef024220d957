package dev.enlace.console;

import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What someone typed into a form, and what was wrong with it. Fields have the API's names. */
public record Form(Map<String, String> values, Problem.@Nullable Body problem) {
  static final Form EMPTY = new Form(Map.of(), null);

  Form(Map<String, String> values) {
    this(values, null);
  }

  /** The form again, to be shown with a fault that its user can mend. Others are thrown on. */
  Form refused(Problem refusal, HttpServletResponse response) {
    if (refusal.code() == ErrorCode.FORBIDDEN || refusal.code() == ErrorCode.NOT_FOUND) {
      throw refusal;
    }
    refusal.writeHead(response);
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

  @Nullable Long number(String field) {
    try {
      return text(field) == null ? null : Long.valueOf(value(field).strip());
    } catch (NumberFormatException e) {
      throw Problem.invalid(field, "must be a whole number.");
    }
  }

  List<String> list(String field) {
    return List.of(value(field).split(","));
  }
}
