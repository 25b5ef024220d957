package dev.enlace.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A client that writes and reads exactly when it is told to. */
public record Peer(Socket socket) implements AutoCloseable {
  public static Peer to(Client client) {
    try {
      var socket = new Socket();
      socket.setReceiveBufferSize(4096);
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(30_000);
      socket.connect(new InetSocketAddress("127.0.0.1", client.port()));
      return new Peer(socket);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A request's first line and the client's headers, with the empty line that ends them. */
  public static String head(Client client, String request, String... more) {
    return Stream.concat(
            client.headers().entrySet().stream()
                .map(header -> header.getKey() + ": " + header.getValue()),
            Stream.of(more))
        .collect(
            Collectors.joining("\r\n", request + " HTTP/1.1\r\n", "\r\nHost: localhost\r\n\r\n"))
        .replace("\r\n\r\nHost", "\r\nHost");
  }

  public Peer send(String text) {
    try {
      socket.getOutputStream().write(text.getBytes(UTF_8));
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads the next answer's headers, and gives its status, or 0 if the connection has ended. */
  public int status() throws IOException {
    String head = head();
    return head.isEmpty() ? 0 : Integer.parseInt(head.substring(9, 12));
  }

  /** The next answer up to its body, or nothing if the connection has ended. */
  public String head() throws IOException {
    var head = new StringBuilder();
    try {
      while (head.indexOf("\r\n\r\n") < 0) {
        int next = socket.getInputStream().read();
        if (next < 0) {
          return "";
        }
        head.append((char) next);
      }
    } catch (SocketException reset) {
      return "";
    }
    return head.toString();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
