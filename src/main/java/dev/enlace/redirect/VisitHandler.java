package dev.enlace.redirect;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.enlace.problem.Problem;
import dev.enlace.server.DirectHandler;
import dev.enlace.server.Responses;
import dev.enlace.visitor.Visit;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.springframework.stereotype.Component;

/**
 * Carries visits between the server and {@link RedirectController}. It holds no rules of a visit.
 */
@Component
class VisitHandler implements DirectHandler {
  private final RedirectController controller;

  private final Pacer unknownCodes = new Pacer(System::nanoTime);

  VisitHandler(RedirectController controller) {
    this.controller = controller;
  }

  @Override
  public boolean serves(String path) {
    return controller.serves(path);
  }

  @Override
  public boolean answerAtOnce(Request request, Response response, Callback done) {
    Reply reply = controller.visitFromMemory(visit(request));
    if (reply != null) {
      write(reply, response, done);
    }
    return reply != null;
  }

  @Override
  public void answer(Request request, Response response, Callback done) {
    Reply reply = controller.visit(visit(request));
    long delay = reply.outcome() == Outcome.NOT_FOUND ? unknownCodes.nextDelayNanos() : 0;
    if (delay == 0) {
      write(reply, response, done);
    } else {
      request
          .getComponents()
          .getScheduler()
          .schedule(() -> write(reply, response, done), delay, NANOSECONDS);
    }
  }

  @Override
  public void refuse(Request request, Response response, Callback done, Problem problem) {
    write(controller.refuse(visit(request), problem), response, done);
  }

  private static Visit visit(Request request) {
    HttpURI address = request.getHttpURI();
    return new Visit(
        request.getMethod(), address.getPath(), address.getQuery(), Responses.sender(request));
  }

  private static void write(Reply reply, Response response, Callback done) {
    Responses.write(reply.status(), reply.headers(), reply.body(), response, done);
  }
}
