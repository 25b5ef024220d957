package dev.enlace.http.server;

import dev.enlace.platform.problem.ErrorCode;
import dev.enlace.platform.problem.Problem;
import dev.enlace.platform.url.BaseUrl;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.util.StringUtils;

/**
 * Takes every request on its I/O thread. A visit that needs only memory is answered there, and one
 * that needs only its link when that has been loaded. Anything else gets a thread of its {@link
 * Bulkhead} once its body has arrived, except that a transfer's body is streamed.
 */
final class RequestDispatcher extends Handler.Wrapper {

  private final VisitHandler visits;
  private final boolean takesVisits;
  private final Bulkheads bulkheads;
  private final BaseUrl base;
  private final CrossOrigin crossOrigin;
  private final Pacer unknownCodes;

  RequestDispatcher(
      Handler servlets,
      VisitHandler visits,
      boolean takesVisits,
      Bulkheads bulkheads,
      BaseUrl base,
      CrossOrigin crossOrigin,
      Pacer unknownCodes) {
    super(false, servlets);
    this.visits = visits;
    this.takesVisits = takesVisits;
    this.bulkheads = bulkheads;
    this.base = base;
    this.crossOrigin = crossOrigin;
    this.unknownCodes = unknownCodes;
  }

  @Override
  public InvocationType getInvocationType() {
    return InvocationType.NON_BLOCKING;
  }

  @Override
  public boolean handle(Request request, Response response, Callback done) {

    boolean visit = takesVisits && visits.serves(request.getHttpURI().getPath());
    if (hasBody(request)) {
      var drainer = new BodyDrainer(request);
      passOn(drainer, response, drainer.before(done), visit);
    } else if (visit && ClientConnection.of(request).mayStayOnIoThread()) {
      tryVisit(request, response, done);
    } else {
      passOn(request, response, done, visit);
    }
    return true;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failure is passed to Jetty.
  private void tryVisit(Request request, Response response, Callback done) {
    CompletableFuture<VisitHandler.@Nullable Answer> tried =
        visits.tryVisit(Responses.visit(request));
    boolean waited = !tried.isDone();
    if (waited) {
      outlastStop(request);
    }
    tried.whenComplete(
        (answer, failure) -> {
          if (failure != null) {
            done.failed(failure);
          } else if (answer == null) {
            passOn(request, response, done, true);
          } else if (waited) {
            sendPaced(answer, response, done);
          } else {
            Responses.write(answer, response, done);
          }
        });
  }

  /** While the server stops, Jetty would otherwise fail a request that is silent for a second. */
  private static void outlastStop(Request request) {
    request.addIdleTimeoutListener(timeout -> false);
  }

  private void passOn(Request request, Response response, Callback done, boolean visit) {
    outlastStop(request);
    Bulkhead bulkhead =
        visit
            ? Bulkhead.VISITS
            : Bulkhead.of(request.getMethod(), base.pathBelow(request.getHttpURI().getPath()));
    Consumer<Problem> refuse =
        problem -> {
          if (!request.consumeAvailable()) {
            response.getHeaders().put(HttpFields.CONNECTION_CLOSE);
          }
          if (visit) {
            Responses.write(visits.refuse(Responses.visit(request), problem), response, done);
          } else {
            allowOrigin(request, response);
            Responses.write(problem, response, done);
          }
        };
    Consumer<Request> queue =
        whole ->
            bulkheads.run(
                bulkhead, () -> answer(whole, response, done, visit), () -> refuse.accept(busy()));
    if (bulkhead == Bulkhead.TRANSFERS) {
      ClientConnection.of(request).beginTransfer();
      queue.accept(asBytes(request));
    } else if (!visit && !hasKnownCharset(request)) {
      refuse.accept(
          new Problem(
              ErrorCode.UNSUPPORTED_MEDIA_TYPE,
              "Content-Type names an unknown charset. Send UTF-8."));
    } else {
      BodyReader.read(request, queue, refuse);
    }
  }

  /** For a refusal that never reaches the servlets' filter. */
  private void allowOrigin(Request request, Response response) {
    String origin =
        crossOrigin.allowed(
            request.getHeaders().get(HttpHeader.ORIGIN),
            base.pathBelow(request.getHttpURI().getPath()));
    if (origin != null) {
      response
          .getHeaders()
          .put(HttpHeader.ACCESS_CONTROL_ALLOW_ORIGIN, origin)
          .put(HttpHeader.ACCESS_CONTROL_EXPOSE_HEADERS, String.join(", ", CrossOrigin.EXPOSED));
    }
  }

  private void answer(Request request, Response response, Callback done, boolean visit) {
    try {
      if (visit && visits.givesWay(Responses.visit(request))) {
        passOn(request, response, done, false);
      } else if (visit) {
        sendPaced(visits.visit(Responses.visitWithForm(request)), response, done);
      } else if (!super.handle(request, response, done)) {
        Responses.write(Responses.forStatus(404), response, done);
      }
    } catch (Exception | Error e) {
      Response.writeError(request, response, done, e);
    }
  }

  private void sendPaced(VisitHandler.Answer answer, Response response, Callback done) {
    unknownCodes.send(
        answer, getServer().getScheduler(), () -> Responses.write(answer, response, done));
  }

  private static Problem busy() {
    return new Problem(
        ErrorCode.UNAVAILABLE, "Too many requests are waiting on this node. Try again shortly.");
  }

  private static boolean hasBody(Request request) {
    return request.getLength() > 0 || request.getHeaders().contains(HttpHeader.TRANSFER_ENCODING);
  }

  private static boolean hasKnownCharset(Request request) {
    try {
      Request.getCharset(request);
      return true;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  /**
   * curl calls any upload a form, and the first look at a parameter would read it as one. An
   * import's charset is a parameter, so the header's may be anything.
   */
  private static Request asBytes(Request request) {
    if (hasKnownCharset(request)
        && !StringUtils.startsWithIgnoreCase(
            request.getHeaders().get(HttpHeader.CONTENT_TYPE),
            MediaType.APPLICATION_FORM_URLENCODED_VALUE)) {
      return request;
    }
    HttpFields headers =
        HttpFields.build(request.getHeaders())
            .put(HttpHeader.CONTENT_TYPE, MediaType.APPLICATION_OCTET_STREAM_VALUE);
    return new Request.Wrapper(request) {
      @Override
      public HttpFields getHeaders() {
        return headers;
      }
    };
  }
}
