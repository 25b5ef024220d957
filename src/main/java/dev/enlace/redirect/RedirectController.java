package dev.enlace.redirect;

import dev.enlace.cache.LinkKey;
import dev.enlace.click.ClickRecorder;
import dev.enlace.code.Codes;
import dev.enlace.link.LinkService;
import dev.enlace.link.Resolution;
import dev.enlace.link.Status;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.http.HttpHeaders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The one implementation of a visit, whether it comes through MVC or {@link RedirectFilter}. */
@RestController
@Tag(name = "Visits")
class RedirectController {
  private final LinkService links;
  private final ClickRecorder clicks;
  private final VisitorPages pages;
  private final RedirectMetrics metrics;

  RedirectController(
      LinkService links, ClickRecorder clicks, VisitorPages pages, RedirectMetrics metrics) {
    this.links = links;
    this.clicks = clicks;
    this.pages = pages;
    this.metrics = metrics;
  }

  @GetMapping("/{code}")
  @Operation(
      summary = "Follow a short link",
      parameters =
          @Parameter(
              name = "code",
              in = ParameterIn.PATH,
              required = true,
              schema = @Schema(type = "string")))
  @ApiResponse(responseCode = "302", description = "To the destination")
  void visit(HttpServletRequest request, HttpServletResponse response) throws IOException {
    long began = System.nanoTime();
    Outcome outcome;
    try {
      outcome = answer(request, response);
    } catch (Problem unavailable) {
      pages.refuse(request, response, unavailable);
      outcome = Outcome.UNAVAILABLE;
    }
    metrics.record(outcome, System.nanoTime() - began);
  }

  private Outcome answer(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String code = Codes.inPath(request.getRequestURI().substring(1));
    Resolution link = code == null ? null : links.resolve(new LinkKey(1, code));
    if (link == null) {
      pages.refuse(
          request,
          response,
          new Problem(
              ErrorCode.NOT_FOUND,
              "There is no link at this address. Check its spelling: capital letters matter."));
      return Outcome.NOT_FOUND;
    }
    if (link.status() != Status.ACTIVE) {
      pages.refuse(
          request,
          response,
          new Problem(
              ErrorCode.GONE,
              link.status() == Status.EXPIRED
                  ? "This link has expired."
                  : "This link has been taken down."));
      return Outcome.GONE;
    }
    if (request.getMethod().equals("GET")) {
      clicks.record(link.target().id());
    }
    response.setStatus(HttpServletResponse.SC_FOUND);
    response.setHeader(HttpHeaders.LOCATION, link.target().url());
    response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
    response.setContentLength(0);
    return Outcome.REDIRECTED;
  }
}
