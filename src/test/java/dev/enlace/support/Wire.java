package dev.enlace.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;

/** A loopback relay in front of a real server, through which a test makes that server fail. */
public final class Wire implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicReference<Trap> trap = new AtomicReference<>();
  private volatile CountDownLatch thawed = new CountDownLatch(0);
  private volatile boolean dead;
  private volatile Duration delay = Duration.ZERO;

  /** Holds back the server's answer to one request. */
  public record Trap(
      String text,
      CompletableFuture<Void> sprung,
      CompletableFuture<Boolean> verdict,
      AtomicReference<Trap> successor) {
    Trap(String text) {
      this(text, new CompletableFuture<>(), new CompletableFuture<>(), new AtomicReference<>());
    }

    /** Call before delivering: catches a later request on the same connection. */
    public Trap next(String laterText) {
      successor.set(new Trap(laterText));
      return successor.get();
    }

    public void awaitAnswer() {
      sprung.orTimeout(20, SECONDS).join();
    }

    public void deliver() {
      verdict.complete(true);
    }

    public void lose() {
      verdict.complete(false);
    }
  }

  public Wire(String host, int port) throws IOException {
    threads.submit(
        () -> {
          while (true) {
            Socket client = listener.accept();
            if (dead) {
              client.close();
              continue;
            }
            var server = new Socket(host, port);
            var held = new AtomicReference<Trap>();
            var own = new AtomicReference<Trap>();
            sockets.addAll(List.of(client, server));
            threads.submit(() -> relay(client, server, true, held, own));
            threads.submit(() -> relay(server, client, false, held, own));
          }
        });
  }

  private Void relay(
      Socket from,
      Socket to,
      boolean requests,
      AtomicReference<Trap> held,
      AtomicReference<Trap> own)
      throws Exception {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[65536];
      for (int n; (n = from.getInputStream().read(buffer)) > 0; ) {
        thawed.await();
        if (!requests) {
          Thread.sleep(delay.toMillis());
        }
        for (AtomicReference<Trap> place : List.of(own, trap)) {
          Trap armed = place.get();
          if (requests
              && armed != null
              && new String(buffer, 0, n, ISO_8859_1).contains(armed.text())
              && place.compareAndSet(armed, null)) {
            held.set(armed);
          }
        }
        Trap caught = requests ? null : held.getAndSet(null);
        if (caught != null && caught.sprung().complete(null) && !caught.verdict().get()) {
          break;
        }
        if (caught != null) {
          own.set(caught.successor().get());
        }
        to.getOutputStream().write(buffer, 0, n);
      }
    } finally {
      sockets.remove(from);
    }
    return null;
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Catches the answer to the next request that contains the text. */
  public Trap trap(String text) {
    var armed = new Trap(text);
    trap.set(armed);
    return armed;
  }

  /** Connections stay open and nothing passes, as with a stopped process. */
  public void freeze() {
    thawed = new CountDownLatch(1);
  }

  /** Adds so much to every answer. */
  public void delay(Duration time) {
    delay = time;
  }

  public void kill() {
    dead = true;
    sockets.forEach(org.apache.commons.io.IOUtils::closeQuietly);
  }

  public void restore() {
    dead = false;
    delay = Duration.ZERO;
    thawed.countDown();
  }

  @Override
  public void close() throws IOException {
    kill();
    listener.close();
    threads.shutdownNow();
  }
}
