package dev.enlace.platform.startup;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.util.unit.DataSize;

/** Reports a failed start as one message that names the setting, in place of a stack trace. */
@Order(Ordered.HIGHEST_PRECEDENCE)
class StartFailures implements FailureAnalyzer {
  @Override
  public @Nullable FailureAnalysis analyze(Throwable failure) {
    // Innermost first: a setting's own complaint says more than the binder's report of it.
    List<Throwable> causes = ExceptionUtils.getThrowableList(failure);
    Collections.reverse(causes);
    for (Throwable cause : causes) {
      String message = explain(cause);
      if (message != null) {
        return new FailureAnalysis(
            message, "docs/running/configuration.md lists every setting.", cause);
      }
    }
    return null;
  }

  private static @Nullable String explain(Throwable cause) {
    if (cause instanceof WrongSetting) {
      return cause.getMessage();
    }
    if (cause instanceof PortInUseException busy) {
      return "SERVER_PORT or MANAGEMENT_SERVER_PORT is "
          + busy.getPort()
          + ", which another program is using.";
    }
    if (cause instanceof org.springframework.boot.context.properties.bind.BindException wrong) {
      String variable = wrong.getName().toString().toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
      Class<?> type = wrong.getTarget().getType().toClass();
      return variable + " must be " + expected(type) + ".";
    }
    return null;
  }

  private static String expected(Class<?> type) {
    if (type.isEnum()) {
      return "one of " + Arrays.toString(type.getEnumConstants()).toLowerCase(Locale.ROOT);
    }
    if (type == Duration.class) {
      return "a duration, such as 30s, 15m, 1h or 7d";
    }
    if (type == DataSize.class) {
      return "a size, such as 64MB";
    }
    if (type == boolean.class || type == Boolean.class) {
      return "true or false";
    }
    return type.isPrimitive() || Number.class.isAssignableFrom(type)
        ? "a whole number"
        : "a valid " + type.getSimpleName();
  }
}
