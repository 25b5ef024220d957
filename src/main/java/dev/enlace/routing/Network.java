package dev.enlace.routing;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.netty.util.NetUtil;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A range of addresses in CIDR notation, or one address. It is parsed once, since visits test it.
 */
@Schema(type = "string", example = "10.0.0.0/8")
public final class Network {
  private static final Pattern CIDR = Pattern.compile("([0-9a-fA-F:.]+)(?:/(\\d{1,3}))?");

  private final String text;
  private final byte[] first;
  private final int bits;

  /** Takes any text, so that validation can name the place of a wrong one. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Network(String text) {
    this.text = text.strip();
    Matcher parts = CIDR.matcher(this.text);
    byte[] address =
        parts.matches() ? NetUtil.createByteArrayFromIpAddressString(parts.group(1)) : null;
    first = address == null ? new byte[0] : address;
    bits =
        address == null || parts.group(2) == null
            ? 8 * first.length
            : Integer.parseInt(parts.group(2));
  }

  boolean isValid() {
    return first.length > 0 && bits <= 8 * first.length;
  }

  public boolean holds(byte[] address) {
    int whole = bits / 8;
    return address.length == first.length
        && Arrays.equals(address, 0, whole, first, 0, whole)
        && (bits % 8 == 0 || ((address[whole] ^ first[whole]) & 0xff) >> (8 - bits % 8) == 0);
  }

  @JsonValue
  @Override
  public String toString() {
    return text;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Network network && text.equals(network.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }
}
