package dev.enlace.server;

import dev.enlace.problem.Problem;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** A front end that takes its requests ahead of the servlets. */
public interface DirectHandler {
  /** The path is percent-encoded, as it was sent. */
  boolean serves(String path);

  /**
   * Runs on an I/O thread, which other connections share: it may not wait for anything. Returns
   * false, with nothing done, if answering would.
   */
  boolean answerAtOnce(Request request, Response response, Callback done);

  /** Runs on a thread that may wait. */
  void answer(Request request, Response response, Callback done);

  /** Runs on any thread, and may not wait. */
  void refuse(Request request, Response response, Callback done, Problem problem);
}
