package dev.enlace.redirect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.enlace.domain.BaseUrl;
import dev.enlace.link.Status;
import dev.enlace.problem.CachePolicy;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import dev.enlace.visitor.Visit;
import java.io.IOException;
import java.util.Map;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.util.HtmlUtils;
import org.springframework.web.util.UriUtils;

/** What a visitor gets in place of a redirect. The pages are whole in one small answer. */
@Component
class VisitorPages {
  private static final String POLICY =
      "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";
  private static final String METHODS = "GET, HEAD, OPTIONS";

  private final BaseUrl base;
  private final String template;

  VisitorPages(BaseUrl base) throws IOException {
    this.base = base;
    template = new ClassPathResource("visitor-page.html").getContentAsString(UTF_8);
  }

  Reply notFound(Outcome outcome, Visit visit) {
    return refusal(
        outcome,
        visit,
        new Problem(
            ErrorCode.NOT_FOUND,
            "There is no link at this address. Check its spelling: capital letters matter."));
  }

  Reply gone(Visit visit, Status status) {
    String cause =
        switch (status) {
          case EXPIRED -> "This link has expired.";
          case USED_UP -> "This link has been used as often as it may be.";
          default -> "This link has been taken down.";
        };
    return refusal(Outcome.GONE, visit, new Problem(ErrorCode.GONE, cause));
  }

  Reply otherMethod(Visit visit) {
    return visit.method().equals("OPTIONS")
        ? new Reply(Outcome.PAGE, 200, Map.of(HttpHeaders.ALLOW, METHODS), "")
        : document(
                Outcome.PAGE,
                new Problem(
                    ErrorCode.METHOD_NOT_ALLOWED,
                    "A short link takes GET and HEAD. /api/docs lists the other routes."))
            .with(HttpHeaders.ALLOW, METHODS);
  }

  /** A page for a browser, and the problem document for anything else. */
  Reply refusal(Outcome outcome, Visit visit, Problem problem) {
    if (!visit.acceptsHtml()) {
      return document(outcome, problem);
    }
    String title =
        switch (problem.code()) {
          case NOT_FOUND -> "Link not found";
          case GONE -> "Link no longer available";
          default -> "Please try again in a moment";
        };
    return html(
        new Reply(
            outcome,
            problem.code().status(),
            problem.headers(),
            fill(title, "<p>" + HtmlUtils.htmlEscape(problem.body().detail()) + "</p>")));
  }

  /** Its button is the short link itself, so that going on counts as a click. */
  Reply preview(Visit visit, String code, String host, String destination) {
    return page(
        "Where this link leads",
        "<p><strong>%s</strong></p><p><code>%s</code></p><p><a href=\"%s\" rel=\"nofollow\">Continue</a></p>"
            .formatted(
                HtmlUtils.htmlEscape(host),
                HtmlUtils.htmlEscape(destination),
                ownAddress(visit, code)));
  }

  /** Robots follow links, but do not send forms. */
  Reply button(Visit visit, String code) {
    return page(
        "Open this link?",
        "<p>It can be opened only a limited number of times.</p><form method=\"post\" action=\"%s\"><button>Continue</button></form>"
            .formatted(ownAddress(visit, code)));
  }

  private String ownAddress(Visit visit, String code) {
    return HtmlUtils.htmlEscape(
        base.path()
            + "/"
            + UriUtils.encodePathSegment(code, UTF_8)
            + (visit.query() == null ? "" : "?" + visit.query()));
  }

  private static Reply document(Outcome outcome, Problem problem) {
    return new Reply(outcome, problem.code().status(), problem.headers(), problem.json())
        .with(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_PROBLEM_JSON_VALUE);
  }

  private Reply page(String title, String markup) {
    return html(
        new Reply(
            Outcome.PAGE,
            200,
            Map.of(HttpHeaders.CACHE_CONTROL, CachePolicy.NEVER),
            fill(title, markup)));
  }

  private String fill(String title, String markup) {
    return template.replace("{title}", title).replace("{body}", markup);
  }

  private static Reply html(Reply reply) {
    return reply
        .with("Content-Security-Policy", POLICY)
        .with(HttpHeaders.CONTENT_TYPE, "text/html;charset=UTF-8");
  }
}
