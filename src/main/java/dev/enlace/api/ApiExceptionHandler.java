package dev.enlace.api;

import dev.enlace.postgres.Failures;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import dev.enlace.web.Servlets;
import jakarta.servlet.http.HttpServletResponse;
import org.apache.catalina.connector.ClientAbortException;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.security.web.firewall.RequestRejectedException;
import org.springframework.validation.FieldError;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.async.AsyncRequestNotUsableException;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DatabindException;

/** Gives every failure the form of a {@link Problem}, whatever the client said it accepts. */
@RestControllerAdvice
class ApiExceptionHandler {
  private final Failures failures;

  ApiExceptionHandler(Failures failures) {
    this.failures = failures;
  }

  @ExceptionHandler
  void answer(Exception failure, HttpServletResponse response) throws Exception {
    if (failure instanceof AsyncRequestNotUsableException
        || failure instanceof ClientAbortException) {
      return;
    }
    if (response.isCommitted()) {
      if (of(failure).code().status() < 500) {
        return;
      }
      // Breaks the connection, so that a download cut short cannot pass for a whole one.
      throw failure;
    }
    if (failure instanceof ErrorResponse known) {
      known
          .getHeaders()
          .forEach((name, values) -> response.setHeader(name, String.join(", ", values)));
    }
    Servlets.write(of(failure), response);
  }

  private Problem of(Throwable failure) {
    if (failure instanceof Problem problem) {
      return problem;
    }
    if (failure instanceof HttpMessageNotReadableException) {
      return failure.getCause() instanceof JacksonException json
          ? JsonProblems.of(json)
          : new Problem(ErrorCode.INVALID_JSON, "The body must be one JSON object.");
    }
    if (failure instanceof DatabindException json) {
      return JsonProblems.of(json);
    }
    if (failure instanceof MethodArgumentTypeMismatchException wrong) {
      return Problem.invalid(
          wrong.getName(), "cannot be " + Problem.quote(String.valueOf(wrong.getValue())) + ".");
    }
    if (failure instanceof org.springframework.validation.BindException wrong
        && wrong.getFieldError() != null) {
      FieldError field = wrong.getFieldError();
      return Problem.invalid(
          field.getField(),
          "cannot be " + Problem.quote(String.valueOf(field.getRejectedValue())) + ".");
    }
    if (failure instanceof InvalidParameterException) {
      return new Problem(
          ErrorCode.INVALID_REQUEST, "The query or form is malformed. Percent-encode it as UTF-8.");
    }
    if (failure instanceof ErrorResponse known) {
      return forStatus(known.getStatusCode().value());
    }
    return failure instanceof RequestRejectedException ? forStatus(400) : failures.explain(failure);
  }

  static Problem forStatus(int status) {
    return switch (status) {
      case 404 -> new Problem(ErrorCode.NOT_FOUND, "There is no such route. /api/docs lists them.");
      case 405 ->
          new Problem(
              ErrorCode.METHOD_NOT_ALLOWED,
              "This route does not take that method. /api/docs lists them.");
      case 406 ->
          new Problem(
              ErrorCode.NOT_ACCEPTABLE, "This route answers JSON. Send Accept: application/json.");
      case 415 ->
          new Problem(
              ErrorCode.UNSUPPORTED_MEDIA_TYPE,
              "The body must be JSON. Send Content-Type: application/json.");
      default ->
          status < 500
              ? new Problem(
                  ErrorCode.INVALID_REQUEST,
                  "The request is malformed: check its path, headers and length.")
              : new Problem(ErrorCode.INTERNAL_ERROR, "The server failed. Its log has the cause.");
    };
  }
}
