package dev.enlace.webhook;

import dev.enlace.routing.Network;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;

/**
 * Keeps webhooks to the public internet. It is the HTTP client's only way from a host to an
 * address, so what is checked is what is connected to, however a name changes.
 */
final class AddressGuard extends SystemDefaultDnsResolver {
  /** From IANA's registries of addresses for special purposes. */
  private static final List<Network> NOT_PUBLIC =
      networks(
          "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24"
              + " 192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24"
              + " 203.0.113.0/24 224.0.0.0/3 2001::/23 2001:db8::/32 2002::/16 3fff::/20");

  private static final Network GLOBAL_UNICAST = new Network("2000::/3");

  /** A gateway passes these on to the IPv4 address in their last bytes. */
  private static final Network NAT64 = new Network("64:ff9b::/96");

  /** The refusal of a host. */
  static final class Refused extends UnknownHostException {}

  private final boolean allowPrivate;

  AddressGuard(boolean allowPrivate) {
    this.allowPrivate = allowPrivate;
  }

  @Override
  public InetAddress[] resolve(String host) throws UnknownHostException {
    InetAddress[] addresses = super.resolve(host);
    if (!allowPrivate
        && !Stream.of(addresses).map(InetAddress::getAddress).allMatch(AddressGuard::isPublic)) {
      throw new Refused();
    }
    return addresses;
  }

  static boolean isPublic(byte[] address) {
    if (NAT64.holds(address)) {
      return isPublic(Arrays.copyOfRange(address, 12, 16));
    }
    return (address.length == 4 || GLOBAL_UNICAST.holds(address))
        && NOT_PUBLIC.stream().noneMatch(range -> range.holds(address));
  }

  private static List<Network> networks(String ranges) {
    return Stream.of(ranges.split(" ")).map(Network::new).toList();
  }
}
