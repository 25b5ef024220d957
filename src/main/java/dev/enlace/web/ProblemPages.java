package dev.enlace.web;

import dev.enlace.problem.Problem;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;

/** A front end that shows its refusals as pages. */
public interface ProblemPages {
  /** Whether the path, below the base path, is this front end's. */
  boolean serves(String path);

  void show(Problem problem, HttpServletRequest request, HttpServletResponse response)
      throws ServletException;
}
