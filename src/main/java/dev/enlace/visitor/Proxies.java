package dev.enlace.visitor;

import dev.enlace.startup.WrongSetting;
import io.netty.util.NetUtil;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.security.web.util.matcher.IpAddressMatcher;
import org.springframework.stereotype.Component;

/** Finds a client's address. Forwarding headers count only when a configured proxy sent them. */
@Component
public class Proxies {
  private static final Pattern WITH_PORT = Pattern.compile("\\[(.*)](?::\\d+)?|([\\d.]+):\\d+");
  private static final int MOST_HOPS = 10;

  private final List<IpAddressMatcher> trusted;

  Proxies(@Value("${enlace.trusted-proxies:}") List<String> ranges) {
    try {
      trusted = ranges.stream().map(String::strip).map(IpAddressMatcher::new).toList();
    } catch (IllegalArgumentException e) {
      throw new WrongSetting(
          "ENLACE_TRUSTED_PROXIES", "must list addresses or ranges, such as 127.0.0.1,10.0.0.0/8.");
    }
  }

  public boolean isEmpty() {
    return trusted.isEmpty();
  }

  public boolean trusts(String address) {
    return trusted.stream().anyMatch(range -> range.matches(address));
  }

  /** A request's sender, and the addresses that the sender says came before it. */
  public record Route(String peer, String forwardedFor) {
    private static final int LONGEST = 500;

    public static Route of(Sender sender) {
      String hops = String.join(",", sender.headers().all("X-Forwarded-For"));
      return new Route(
          sender.peer(),
          hops.length() <= LONGEST ? hops : "?" + hops.substring(hops.length() - LONGEST));
    }
  }

  /** The nearest address that is not a trusted proxy's. Anything further left may be forged. */
  public String clientOf(Route route) {
    String client = route.peer();
    String[] hops = route.forwardedFor().split(",", -1);
    for (int i = hops.length - 1;
        i >= Math.max(0, hops.length - MOST_HOPS) && trusts(client);
        i--) {
      InetAddress hop = parse(hops[i]);
      if (hop == null) {
        break;
      }
      client = hop.getHostAddress();
    }
    return client;
  }

  /** As {@link #clientOf(Route)}, at no cost where no proxy is configured. */
  public String clientOf(Sender sender) {
    return trusted.isEmpty() ? sender.peer() : clientOf(Route.of(sender));
  }

  /** What counts as one client: an IPv4 address, or the /64 that one IPv6 subscriber holds. */
  public String networkOf(Sender sender) {
    String client = clientOf(sender);
    return parse(client) instanceof Inet6Address v6
        ? HexFormat.of().formatHex(v6.getAddress(), 0, 8)
        : client;
  }

  /** An address literal, with or without a port, or null. It never resolves a name. */
  public static @Nullable InetAddress parse(String text) {
    String bare = text.strip();
    if (bare.indexOf(':') < 0) {
      return NetUtil.createInetAddressFromIpAddressString(bare);
    }
    Matcher withPort = WITH_PORT.matcher(bare);
    return NetUtil.createInetAddressFromIpAddressString(
        withPort.matches() ? withPort.replaceFirst("$1$2") : bare);
  }
}
