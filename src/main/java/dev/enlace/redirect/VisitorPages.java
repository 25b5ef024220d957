package dev.enlace.redirect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.enlace.problem.CachePolicy;
import dev.enlace.problem.Problem;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.util.HtmlUtils;
import org.springframework.web.util.UriUtils;

/** What a visitor sees in place of a redirect. The pages are whole in one small answer. */
@Component
class VisitorPages {
  private final String template;

  VisitorPages() throws IOException {
    template = new ClassPathResource("visitor-page.html").getContentAsString(UTF_8);
  }

  /** A page for a browser, and the problem document for anything else. */
  void refuse(HttpServletRequest request, HttpServletResponse response, Problem problem)
      throws IOException {
    String accept = request.getHeader(HttpHeaders.ACCEPT);
    if (accept == null || !accept.contains(MediaType.TEXT_HTML_VALUE)) {
      problem.writeTo(response);
      return;
    }
    String title =
        switch (problem.code()) {
          case NOT_FOUND -> "Link not found";
          case GONE -> "Link no longer available";
          default -> "Please try again in a moment";
        };
    problem.writeHead(response);
    write(response, title, "<p>" + HtmlUtils.htmlEscape(problem.body().detail()) + "</p>");
  }

  /** Its button is the short link itself, so that going on counts as a click. */
  void preview(
      HttpServletRequest request,
      HttpServletResponse response,
      String code,
      String host,
      String destination)
      throws IOException {
    write(
        response,
        "Where this link leads",
        "<p><strong>%s</strong></p><p><code>%s</code></p><p><a href=\"%s\" rel=\"nofollow\">Continue</a></p>"
            .formatted(
                HtmlUtils.htmlEscape(host),
                HtmlUtils.htmlEscape(destination),
                ownAddress(request, code)));
  }

  /** Robots follow links, but do not send forms. */
  void button(HttpServletRequest request, HttpServletResponse response, String code)
      throws IOException {
    write(
        response,
        "Open this link?",
        "<p>It can be opened only a limited number of times.</p><form method=\"post\" action=\"%s\"><button>Continue</button></form>"
            .formatted(ownAddress(request, code)));
  }

  private static String ownAddress(HttpServletRequest request, String code) {
    String query = request.getQueryString();
    return HtmlUtils.htmlEscape(
        request.getContextPath()
            + "/"
            + UriUtils.encodePathSegment(code, UTF_8)
            + (query == null ? "" : "?" + query));
  }

  private void write(HttpServletResponse response, String title, String markup) throws IOException {
    byte[] page = template.replace("{title}", title).replace("{body}", markup).getBytes(UTF_8);
    response.setHeader(HttpHeaders.CACHE_CONTROL, CachePolicy.NEVER);
    response.setHeader(
        "Content-Security-Policy",
        "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'");
    response.setContentType("text/html;charset=UTF-8");
    response.setContentLength(page.length);
    response.getOutputStream().write(page);
  }
}
