package dev.enlace.http.server;

import dev.enlace.link.visitor.Visit;
import dev.enlace.platform.problem.Problem;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The front end for visitors, which takes its requests ahead of the servlets. */
public interface VisitHandler {
  /** A whole answer. */
  interface Answer {
    int status();

    Map<String, String> headers();

    String body();

    boolean isForUnknownCode();
  }

  /** The path is percent-encoded, as it was sent. */
  boolean serves(String path);

  /**
   * Whether the path is a route's after all, since no link has taken it. Runs on a thread that may
   * wait.
   */
  boolean givesWay(Visit visit);

  /** Runs on a thread that may wait. */
  Answer visit(Visit visit);

  /**
   * Runs on an I/O thread, which may not wait. The answer is there at once for a link in memory,
   * and otherwise comes on the thread that loads it. It is null, with nothing counted, if the visit
   * needs a thread that may wait.
   */
  CompletableFuture<@Nullable Answer> tryVisit(Visit visit);

  /** For a visit that the server turns away. It may not wait either. */
  Answer refuse(Visit visit, Problem problem);
}
