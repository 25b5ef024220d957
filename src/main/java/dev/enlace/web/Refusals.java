package dev.enlace.web;

import dev.enlace.domain.BaseUrl;
import dev.enlace.problem.Problem;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.stereotype.Component;

/** Answers a refusal from outside a controller: as a page where people browse, and else as JSON. */
@Component
public class Refusals {
  private final ProblemPages pages;
  private final BaseUrl base;

  Refusals(ProblemPages pages, BaseUrl base) {
    this.pages = pages;
    this.base = base;
  }

  public void write(Problem problem, HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    String sent =
        request.getAttribute(RequestDispatcher.ERROR_REQUEST_URI) instanceof String first
            ? first
            : request.getRequestURI();
    if (pages.serves(base.pathBelow(sent))) {
      pages.show(problem, request, response);
    } else {
      Servlets.write(problem, response);
    }
  }
}
