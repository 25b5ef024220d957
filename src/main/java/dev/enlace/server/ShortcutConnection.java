package dev.enlace.server;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Invocable;

/** Between two requests, offers what arrives to the {@link Shortcut} before Jetty sees it. */
final class ShortcutConnection extends ClientConnection {
  private final Shortcut shortcut;
  private final String peer;
  private final Callback onReadable =
      Callback.from(
          Invocable.InvocationType.NON_BLOCKING, this::onFillable, this::onFillInterestedFailed);
  private final AtomicLong answered = new AtomicLong();
  private final AtomicLong bytesRead = new AtomicLong();

  ShortcutConnection(
      HttpConfiguration configuration,
      Connector connector,
      EndPoint endPoint,
      Connections connections,
      Shortcut shortcut) {
    super(configuration, connector, endPoint, connections);
    this.shortcut = shortcut;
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
      if (!(isBetweenRequests() && tryShortcut())) {
        super.onFillable();
      }
    } catch (IOException | RuntimeException e) {
      getEndPoint().close(e);
    }
  }

  private boolean isBetweenRequests() {
    return isIdle()
        && getParser().isStart()
        && isRequestBufferEmpty()
        && !getConnector().isShutdown();
  }

  private boolean tryShortcut() throws IOException {
    ByteBuffer request = shortcut.read(getEndPoint());
    bytesRead.lazySet(bytesRead.get() + request.remaining());
    ByteBuffer answer = shortcut.answer(request, peer);
    if (answer != null) {
      answered.lazySet(answered.get() + 1);
    } else if (request.hasRemaining() || getEndPoint().isInputShutdown()) {
      // Jetty's way to give a connection bytes that were read for it.
      onUpgradeTo(request);
      return false;
    }
    if (answer == null || getEndPoint().flush(answer)) {
      awaitRequest();
    } else {
      getEndPoint()
          .write(Callback.from(this::awaitRequest, getEndPoint()::close), BufferUtil.copy(answer));
    }
    return true;
  }

  private void awaitRequest() {
    getEndPoint().fillInterested(onReadable);
  }
}
