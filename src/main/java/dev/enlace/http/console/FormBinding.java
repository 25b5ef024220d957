package dev.enlace.http.console;

import static java.util.Objects.requireNonNull;

import dev.enlace.http.console.form.Form;
import dev.enlace.http.console.form.MetadataField;
import dev.enlace.http.console.form.TagsField;
import dev.enlace.http.web.Argument;
import dev.enlace.link.settings.SettingFields;
import dev.enlace.platform.problem.Problem;
import dev.enlace.platform.text.Times;
import java.beans.PropertyEditorSupport;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.support.JdbcUtils;
import org.springframework.validation.BindingResult;
import org.springframework.validation.FieldError;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.InitBinder;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.support.ExtendedServletRequestDataBinder;

/**
 * How Spring binds a form to a record: by the API's names, with a blank field as null, a checkbox
 * as true when it is sent, and a list with commas between its items.
 */
@ControllerAdvice(basePackageClasses = ConsoleSecurity.class)
public class FormBinding implements WebMvcConfigurer {
  /** A {@link Form} parameter holds the first value of each field, in the order they were sent. */
  @Override
  public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
    resolvers.add(
        new Argument(
            Form.class,
            request -> {
              var values = new LinkedHashMap<String, String>();
              request.getParameterMap().forEach((name, sent) -> values.put(name, sent[0]));
              return new Form(values);
            }));
  }

  @InitBinder
  void configure(WebDataBinder binder) {
    binder.setDeclarativeBinding(true);
    binder.setNameResolver(
        parameter -> JdbcUtils.convertPropertyNameToUnderscoreName(parameter.getParameterName()));
    if (binder instanceof ExtendedServletRequestDataBinder withHeaders) {
      withHeaders.addHeaderPredicate(header -> false);
    }
    binder.registerCustomEditor(String.class, editor(text -> text.isBlank() ? null : text.strip()));
    binder.registerCustomEditor(
        Instant.class, editor(text -> Times.parse(text.isBlank() ? null : text, "time")));
    binder.registerCustomEditor(List.class, editor(TagsField::read));
    binder.registerCustomEditor(Map.class, editor(MetadataField::read));
    binder.registerCustomEditor(
        boolean.class,
        new PropertyEditorSupport() {
          @Override
          public Object getValue() {
            return super.getValue() != null;
          }

          @Override
          public void setAsText(String text) {
            setValue(text.isEmpty() || text.equals("false") ? null : text);
          }
        });
  }

  /** Throws a 400 that names the first field which could not be bound. */
  public static void require(BindingResult result) {
    if (result.hasErrors()) {
      throw problemIn(result);
    }
  }

  static Problem problemIn(BindingResult result) {
    FieldError error = requireNonNull(result.getFieldError());
    String field = error.getField();
    Problem cause =
        error.contains(Throwable.class) ? Problem.within(error.unwrap(Throwable.class)) : null;
    if (cause != null && field.equals(cause.body().field())) {
      return cause;
    }
    return Problem.invalid(
        field,
        SettingFields.TYPES.get(field) == Instant.class
            ? "must be a date and a time in the years 1 to 9999."
            : field.equals("clicked") ? "must be true or false." : "must be a whole number.");
  }

  private static PropertyEditorSupport editor(Function<String, @Nullable Object> reader) {
    return new PropertyEditorSupport() {
      @Override
      public void setAsText(String text) {
        try {
          setValue(reader.apply(text));
        } catch (Problem refusal) {
          throw new IllegalArgumentException(refusal);
        }
      }
    };
  }
}
