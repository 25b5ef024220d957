package dev.enlace.http.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.enlace.link.visitor.Visit;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpGenerator;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.SocketChannelEndPoint;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;

/**
 * Answers a {@link PlainRequest} straight from the socket. Jetty's parser and request life cycle
 * cost more than twice as much as the visit itself, whatever their settings.
 */
final class FastPath {
  /** No more than Jetty's own buffer, which takes the bytes over. */
  private static final int MAX_REQUEST_BYTES = 8192;

  /** A Location of 8,000 characters, or a page's other headers. */
  private static final int MAX_HEAD_BYTES = 12 * 1024;

  private record Buffers(ByteBuffer in, ByteBuffer out) {}

  private static final ThreadLocal<Buffers> BUFFERS =
      ThreadLocal.withInitial(
          () ->
              new Buffers(
                  ByteBuffer.allocate(MAX_REQUEST_BYTES), ByteBuffer.allocate(MAX_HEAD_BYTES)));

  private final VisitHandler visits;
  private final Server server;

  private final Pacer unknownCodes;

  FastPath(VisitHandler visits, Server server, Pacer unknownCodes) {
    this.unknownCodes = unknownCodes;
    this.visits = visits;
    this.server = server;
  }

  /** TLS, an access log and forwarding headers applied by Jetty all need its own request. */
  boolean suits(EndPoint endPoint, HttpConfiguration http) {
    return endPoint instanceof SocketChannelEndPoint
        && server.getRequestLog() == null
        && http.getCustomizers().isEmpty()
        && http.getRequestHeaderSize() >= MAX_REQUEST_BYTES;
  }

  /** What has arrived, valid until this thread's next call. */
  ByteBuffer read(EndPoint endPoint) throws IOException {
    ByteBuffer in = BUFFERS.get().in();
    BufferUtil.clear(in);
    endPoint.fill(in);
    return in;
  }

  /** The visit in what has arrived, or null if Jetty must take over. */
  @SuppressWarnings("ByteBufferBackingArray") // It is one of this class's own.
  @Nullable Visit visitIn(ByteBuffer request, String peer) {
    Visit visit = PlainRequest.parse(request.array(), request.limit(), peer);
    return visit != null && visits.serves(visit.path()) ? visit : null;
  }

  CompletableFuture<VisitHandler.@Nullable Answer> tryVisit(Visit visit) {
    return visits.tryVisit(visit);
  }

  void pace(VisitHandler.Answer answer, Runnable write) {
    unknownCodes.send(answer, server.getScheduler(), write);
  }

  /** Valid until this thread's next call. */
  ByteBuffer bytesOf(VisitHandler.Answer answer, boolean headOnly) {
    byte[] body = answer.body().getBytes(UTF_8);
    ByteBuffer out =
        body.length == 0
            ? BUFFERS.get().out().clear()
            : ByteBuffer.allocate(MAX_HEAD_BYTES + body.length);
    out.put(
        ("HTTP/1.1 "
                + answer.status()
                + " "
                + HttpStatus.getMessage(answer.status())
                + "\r\nContent-Length: "
                + body.length
                + "\r\n")
            .getBytes(ISO_8859_1));
    HttpGenerator.putTo(server.getDateField(), out);
    answer.headers().forEach((name, value) -> HttpGenerator.putTo(new HttpField(name, value), out));
    BufferUtil.putCRLF(out);
    return out.put(body, 0, headOnly ? 0 : body.length).flip();
  }
}
