package dev.enlace.http.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.enlace.link.visitor.Visit;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** Between two requests, offers what arrives to the {@link FastPath} before Jetty sees it. */
final class FastPathConnection extends ClientConnection {
  private final FastPath fastPath;
  private final Bulkheads bulkheads;
  private final String peer;

  private final AtomicLong answered = new AtomicLong();
  private final AtomicLong bytesRead = new AtomicLong();

  /** Whether a visit waits for its link, or for its turn to be answered. */
  private volatile boolean waiting;

  FastPathConnection(
      HttpConfiguration configuration,
      Connector connector,
      EndPoint endPoint,
      Connections connections,
      FastPath fastPath,
      Bulkheads bulkheads) {
    super(configuration, connector, endPoint, connections);
    this.fastPath = fastPath;
    this.bulkheads = bulkheads;
    this.peer = Responses.peer(getRemoteSocketAddress());
  }

  @Override
  public long getMessagesIn() {
    return super.getMessagesIn() + answered.get();
  }

  @Override
  public long getBytesIn() {
    return super.getBytesIn() + bytesRead.get();
  }

  @Override
  public void onFillable() {
    try {
      if (isBetweenRequests()) {
        tryFastPath();
      } else if (isInHeaders()) {
        parseElsewhere();
      } else {
        super.onFillable();
      }
    } catch (IOException | RuntimeException e) {
      getEndPoint().close(e);
    }
  }

  /** While the server stops, Jetty would otherwise close it under a visit that waits. */
  @Override
  public boolean onIdleExpired(TimeoutException timeout) {
    return !waiting && super.onIdleExpired(timeout);
  }

  @Override
  boolean isWaitingForClient() {
    return !waiting && super.isWaitingForClient();
  }

  private void tryFastPath() throws IOException {
    ByteBuffer request = fastPath.read(getEndPoint());
    bytesRead.lazySet(bytesRead.get() + request.remaining());
    Visit visit = fastPath.visitIn(request, peer);
    if (visit == null) {
      if (request.hasRemaining() || getEndPoint().isInputShutdown()) {
        handOver(request);
      } else {
        awaitRequest();
      }
      return;
    }
    CompletableFuture<VisitHandler.@Nullable Answer> tried = fastPath.tryVisit(visit);
    if (!tried.isDone()) {
      answerLater(tried, BufferUtil.copy(request), visit.isHead());
      return;
    }
    VisitHandler.Answer answer = tried.join();
    if (answer == null) {
      handOver(request);
    } else {
      send(answer, visit.isHead());
    }
  }

  /** Nothing is read meanwhile, so the thread that answers has the connection to itself. */
  @SuppressWarnings("FutureReturnValueIgnored") // A failure closes the connection.
  private void answerLater(
      CompletableFuture<VisitHandler.@Nullable Answer> tried, ByteBuffer request, boolean head) {
    waiting = true;
    tried
        .thenAccept(
            answer -> {
              if (answer == null) {
                waiting = false;
                handOver(request);
              } else {
                fastPath.pace(answer, () -> send(answer, head));
              }
            })
        .exceptionally(
            failure -> {
              getEndPoint().close(failure);
              return null;
            });
  }

  private void send(VisitHandler.Answer answer, boolean head) {
    answered.lazySet(answered.get() + 1);
    try {
      ByteBuffer bytes = fastPath.bytesOf(answer, head);
      boolean sent = getEndPoint().flush(bytes);
      if (waiting) {
        waiting = false;
      }
      if (sent) {
        awaitRequest();
      } else {
        holdBody(bytes.remaining());
        getEndPoint()
            .write(Callback.from(this::written, getEndPoint()::close), BufferUtil.copy(bytes));
      }
    } catch (IOException | RuntimeException e) {
      getEndPoint().close(e);
    }
  }

  private void handOver(ByteBuffer request) {
    int length = request.remaining();
    boolean longHeaders =
        length == request.capacity()
            && !ISO_8859_1.decode(request.slice()).toString().contains("\r\n\r\n");
    unread(request);
    if (longHeaders) {
      noteHeaders(length);
      parseElsewhere();
    } else {
      super.onFillable();
    }
  }

  private void parseElsewhere() {
    bulkheads.run(Bulkhead.HEADERS, super::onFillable, this::drop);
  }

  private void written() {
    holdBody(0);
    awaitRequest();
  }
}
