package dev.enlace.console;

import static java.util.Objects.requireNonNull;

import dev.enlace.postgres.Failures;
import dev.enlace.problem.Problem;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Locale;
import java.util.Map;
import org.springframework.core.annotation.Order;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.TransactionException;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.thymeleaf.spring6.view.ThymeleafViewResolver;

/** Shows a refusal as a page, with the status that the API would give. */
@ControllerAdvice(basePackageClasses = ErrorPages.class)
@Order(0)
class ErrorPages {
  private final ThymeleafViewResolver views;
  private final Failures failures;

  ErrorPages(ThymeleafViewResolver views, Failures failures) {
    this.failures = failures;
    this.views = views;
  }

  @ExceptionHandler({DataAccessException.class, TransactionException.class})
  void failure(RuntimeException failure, HttpServletRequest request, HttpServletResponse response)
      throws ServletException {
    show(failures.explain(failure), request, response);
  }

  @ExceptionHandler
  void show(Problem problem, HttpServletRequest request, HttpServletResponse response)
      throws ServletException {
    if (response.isCommitted()) {
      if (problem.code().status() < 500) {
        return;
      }
      throw problem;
    }
    problem.writeHead(response);
    try {
      requireNonNull(views.resolveViewName("refusal", Locale.ENGLISH))
          .render(Map.of("problem", problem.body()), request, response);
    } catch (Exception e) {
      throw new ServletException(e);
    }
  }
}
